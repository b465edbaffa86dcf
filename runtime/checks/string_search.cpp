#include "checks/string_search.h"

#include <ctype.h>

namespace secheap::checks {
namespace {

// Walks the string in growing steps, each within one page, until it ends or `found(from, to)`
// finds the search's goal among those elements.
template <class Char, class Found>
SECHEAP_INLINE bool walk(const Char *text, size_t fitting, Found found) {
  size_t step = 128;
  for (size_t from = 0; from < fitting; step = min(2 * step, kLeastPageBytes)) {
    const size_t inPage = kLeastPageBytes - addressOf(text + from) % kLeastPageBytes;
    const size_t count = min(fitting - from, max<size_t>(min(step, inPage) / sizeof(Char), 1));
    if (lengthWithin(text + from, count) < count || found(from, from + count))
      return true;
    from += count;
  }
  return false;
}

template <class Char> class Set;

template <> class Set<char> {
public:
  explicit Set(const char *members) {
    for (; *members; members++)
      bits[byteOf(*members) / 64] |= uint64_t{1} << byteOf(*members) % 64;
  }
  bool holds(char each) const { return (bits[byteOf(each) / 64] >> byteOf(each) % 64) & 1; }

private:
  static unsigned byteOf(char each) { return static_cast<unsigned char>(each); }
  uint64_t bits[4] = {};
};

template <> class Set<wchar_t> {
public:
  explicit Set(const wchar_t *text) : members(text) {}
  bool holds(wchar_t each) const {
    const wchar_t *member = members;
    while (*member && *member != each)
      member++;
    return *member != 0;
  }

private:
  const wchar_t *members;
};

template <class Char>
bool reachesBySet(Goal goal, const Char *text, size_t fitting, const Char *members) {
  if (goal == Goal::NonMember && *members == 0)
    return true;
  // A token ends at the first member after the first non-member.
  bool skipping = goal != Goal::Member;
  return walk(text, fitting, [&](size_t from, size_t to) {
    const Set<Char> set(members);
    for (; from < to; from++) {
      if (set.holds(text[from]) == skipping)
        continue;
      if (!skipping || goal == Goal::NonMember)
        return true;
      skipping = false;
    }
    return false;
  });
}

bool holdsInAnyCase(const char *text, size_t count, const char *needle, size_t length) {
  const int32_t *lower = *__ctype_tolower_loc();
  auto same = [&](size_t at, size_t index) {
    return lower[static_cast<unsigned char>(text[at + index])] ==
           lower[static_cast<unsigned char>(needle[index])];
  };
  for (size_t at = 0; at + length <= count; at++)
    if (same(at, 0) && same(at, length - 1) &&
        os::libc->strncasecmp(text + at, needle, length) == 0)
      return true;
  return false;
}

bool holds(Goal goal, const char *text, size_t count, const char *needle, size_t length) {
  return goal == Goal::Substring ? os::libc->memmem(text, count, needle, length) != nullptr
                                 : holdsInAnyCase(text, count, needle, length);
}

bool holds(Goal, const wchar_t *text, size_t count, const wchar_t *needle, size_t length) {
  for (size_t at = 0; at + length <= count; at++)
    if (text[at] == *needle && os::libc->wcsncmp(text + at, needle, length) == 0)
      return true;
  return false;
}

template <class Char>
bool reachesSubstring(Goal goal, const Char *text, size_t fitting, const Char *needle) {
  // The searches above take time by the needle's length, so a long one is the last resort.
  constexpr size_t kLongNeedle = 256;
  const size_t length = lengthWithin(needle, map::kUnbounded / sizeof(Char));
  if (length == 0 || (length > kLongNeedle && endsWithin(text, fitting)))
    return true;
  return walk(text, fitting, [&](size_t from, size_t to) {
    from -= min(from, length - 1); // A match may span two steps.
    return holds(goal, text + from, to - from, needle, length);
  });
}

} // namespace

template <class Char> bool findsCharacter(const Char *text, size_t fitting, Char wanted) {
  return walk(text, fitting, [&](size_t from, size_t to) {
    return findWithin(text + from, wanted, to - from) != nullptr;
  });
}

template <class Char> bool reaches(Goal goal, const Char *text, size_t fitting, const Char *other) {
  if (goal == Goal::Substring || goal == Goal::SubstringInAnyCase)
    return reachesSubstring(goal, text, fitting, other);
  return reachesBySet(goal, text, fitting, other);
}

template bool findsCharacter(const char *, size_t, char);
template bool findsCharacter(const wchar_t *, size_t, wchar_t);
template bool reaches(Goal, const char *, size_t, const char *);
template bool reaches(Goal, const wchar_t *, size_t, const wchar_t *);

} // namespace secheap::checks
