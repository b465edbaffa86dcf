#include "checks/string_search.h"

#include "checks/scratch.h"
#include "checks/short_copy.h"
#include "checks/substring_filter.h"

namespace secheap::checks {
namespace {

// libc has no counted form of most searches, so they run on a terminated copy of each piece. A copy
// costs a fraction of a search, and its size is a compromise with small stacks.
constexpr size_t kWindowBytes = 2048;
constexpr size_t kLongNeedleBytes = 256;

// Cuts a string's room into growing pieces, each within one page.
template <class Char, size_t kMostBytes> class Pieces {
public:
  Pieces(const Char *text, size_t fitting) : text(text), fitting(fitting) {}

  SECHEAP_INLINE bool next() {
    from += count;
    const size_t inPage = kLeastPageBytes - addressOf(text + from) % kLeastPageBytes;
    count = min(fitting - from, max<size_t>(min(step, inPage) / sizeof(Char), 1));
    step = min(4 * step, kMostBytes);
    return count != 0;
  }

  size_t from = 0;
  size_t count = 0;

private:
  const Char *text;
  size_t fitting;
  size_t step = kMostShort;
};

template <class Char> SECHEAP_INLINE void copyTerminated(Char *to, const Char *from, size_t count) {
  if (count * sizeof(Char) <= kMostShort)
    moveShort(addressOf(to), sourceOf(from), count * sizeof(Char));
  else
    os::libc->memcpy(to, from, count * sizeof(Char));
  to[count] = 0;
}

template <Goal kGoal> SECHEAP_INLINE auto search(const char *text, const char *other) {
  if constexpr (kGoal == Goal::Member || kGoal == Goal::NonMember)
    return (kGoal == Goal::Member ? os::libc->strcspn : os::libc->strspn)(text, other);
  else
    return (kGoal == Goal::Substring ? os::libc->strstr : os::libc->strcasestr)(text, other);
}

template <Goal kGoal> SECHEAP_INLINE auto search(const wchar_t *text, const wchar_t *other) {
  if constexpr (kGoal == Goal::Member || kGoal == Goal::NonMember)
    return (kGoal == Goal::Member ? os::libc->wcscspn : os::libc->wcsspn)(text, other);
  else
    return os::libc->wcsstr(text, other);
}

template <Goal kGoal, class Char>
SECHEAP_INLINE size_t findBySet(const Char *text, size_t fitting, const Char *set) {
  if (kGoal == Goal::NonMember && set[0] == 0)
    return 0;
  if (kGoal == Goal::Member && (set[0] == 0 || set[1] == 0))
    return findCharacter(text, fitting, set[0]);
  alignas(64) Char window[kWindowBytes / sizeof(Char) + 1];
  for (Pieces<Char, kWindowBytes> piece(text, fitting); piece.next();) {
    copyTerminated(window, text + piece.from, piece.count);
    if (const size_t stop = search<kGoal>(window, set); stop < piece.count)
      return piece.from + stop;
  }
  return kRunsOn;
}

// Each step takes in twice the needle's length, so that the overlap costs no more than the rest.
template <Goal kGoal, class Char>
SECHEAP_NOINLINE size_t findLongNeedle(const Char *text, size_t fitting, const Char *needle,
                                       size_t length) {
  Scratch scratch;
  Char *window = nullptr;
  for (size_t from = 0, step = 2 * length; from < fitting;) {
    const size_t start = from - min(from, length - 1);
    const size_t count = min(step, fitting - from);
    if (lengthWithin(text + from, count) < count) {
      const Char *found = search<kGoal>(text + start, needle);
      return found ? found - text : kAbsent;
    }
    from += count;
    if (!window)
      window = reinterpret_cast<Char *>(scratch.reserve(3 * length * sizeof(Char)));
    if (!window) // Only the terminator can clear the call now.
      continue;
    copyTerminated(window, text + start, from - start);
    if (const Char *found = search<kGoal>(window, needle))
      return start + (found - window);
  }
  return kRunsOn;
}

template <Goal kGoal, class Char>
SECHEAP_INLINE size_t findSubstring(const Char *text, size_t fitting, const Char *needle) {
  if (needle[0] == 0)
    return 0;
  if (kGoal == Goal::Substring && needle[1] == 0) {
    const size_t stop = findCharacter(text, fitting, needle[0]);
    return stop != kRunsOn && text[stop] == 0 ? kAbsent : stop;
  }
  alignas(64) Char window[(kWindowBytes + 2 * kLongNeedleBytes) / sizeof(Char) + 1];
  Pieces<Char, kWindowBytes> piece(text, fitting);
  if (!piece.next())
    return kRunsOn;
  copyTerminated(window, text, piece.count);
  if (const Char *found = search<kGoal>(window, needle))
    return found - window;
  if (lengthWithin(text, piece.count) < piece.count)
    return kAbsent;

  const size_t length = lengthWithin(needle, PTRDIFF_MAX / sizeof(Char));
  if (length * sizeof(Char) > kLongNeedleBytes)
    return findLongNeedle<kGoal>(text, fitting, needle, length);
  const size_t overlap = alignUp(length, kMostShort / sizeof(Char)); // A match may span two pieces.
  while (piece.next()) {
    size_t from = piece.from;
    if constexpr (kGoal == Goal::Substring && sizeof(Char) == 1)
      if (from >= length)
        from += bytesWithoutMatch(text + from, piece.count, needle, length);
    if (from == piece.from + piece.count)
      continue;
    const size_t start = from - min(from, overlap);
    const size_t count = piece.from + piece.count - start;
    // With the needle after the piece, only a terminator within it makes the search fail.
    os::libc->memcpy(window, text + start, count * sizeof(Char));
    copyTerminated(window + count, needle, length);
    const Char *found = search<kGoal>(window, needle);
    if (!found)
      return kAbsent;
    if (found + length <= window + count)
      return start + (found - window);
  }
  return kRunsOn;
}

} // namespace

template <class Char> size_t findCharacter(const Char *text, size_t fitting, Char wanted) {
  for (Pieces<Char, kLeastPageBytes> piece(text, fitting); piece.next();) {
    const Char *start = text + piece.from;
    const auto *found = static_cast<const Char *>(findWithin(start, wanted, piece.count));
    const size_t length = lengthWithin(start, found ? found - start : piece.count);
    if (length < piece.count)
      return piece.from + length;
  }
  return kRunsOn;
}

template <Goal kGoal, class Char> size_t find(const Char *text, size_t fitting, const Char *other) {
  if constexpr (kGoal == Goal::Member || kGoal == Goal::NonMember)
    return findBySet<kGoal>(text, fitting, other);
  else
    return findSubstring<kGoal>(text, fitting, other);
}

template size_t findCharacter(const char *, size_t, char);
template size_t findCharacter(const wchar_t *, size_t, wchar_t);
template size_t find<Goal::Member>(const char *, size_t, const char *);
template size_t find<Goal::Member>(const wchar_t *, size_t, const wchar_t *);
template size_t find<Goal::NonMember>(const char *, size_t, const char *);
template size_t find<Goal::NonMember>(const wchar_t *, size_t, const wchar_t *);
template size_t find<Goal::Substring>(const char *, size_t, const char *);
template size_t find<Goal::Substring>(const wchar_t *, size_t, const wchar_t *);
template size_t find<Goal::SubstringInAnyCase>(const char *, size_t, const char *);

} // namespace secheap::checks
