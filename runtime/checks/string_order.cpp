#include "checks/string_order.h"

#include "checks/format_digits.h"
#include "checks/scratch.h"

#include <langinfo.h>
#include <locale.h>

namespace secheap::checks {
namespace {

int collate(const char *left, const char *right, void *locale) {
  return locale ? os::libc->strcoll_l(left, right, locale) : os::libc->strcoll(left, right);
}
int collate(const wchar_t *left, const wchar_t *right, void *locale) {
  return locale ? os::libc->wcscoll_l(left, right, locale) : os::libc->wcscoll(left, right);
}

// Copies up to `count` elements, without half a UTF-8 character, and with two terminators.
template <class Char> Char *copyStart(Char *to, const Char *text, size_t count) {
  size_t length = lengthWithin(text, count);
  const bool isCut = length == count;
  if constexpr (sizeof(Char) == 1) {
    size_t lead = length;
    while (lead != 0 && length - lead < 3 && (text[lead - 1] & 0xc0) == 0x80)
      lead--;
    if (isCut && lead != 0 && (text[lead - 1] & 0xc0) == 0xc0) {
      const size_t wanted = (text[lead - 1] & 0x20) == 0 ? 2 : (text[lead - 1] & 0x10) == 0 ? 3 : 4;
      length = length - lead + 1 < wanted ? lead - 1 : length;
    }
  }
  os::libc->memcpy(to, text, length * sizeof(Char));
  to[length] = to[length + 1] = 0;
  return to + length;
}

// Whether the first `count` elements settle the order. They do if one more letter on either string
// cannot change it, as it would where they differ only in case or accents.
template <class Char>
bool isSettledWithin(const Char *left, const Char *right, size_t count, void *locale) {
  const Buffer<Char> buffer(2 * (count + 2));
  if (!buffer.data())
    return false;
  Char *const starts[] = {buffer.data(), buffer.data() + count + 2};
  Char *const ends[] = {copyStart(starts[0], left, count), copyStart(starts[1], right, count)};
  int orders[2];
  for (size_t longer = 0; longer < 2; longer++) {
    *ends[longer] = 'z';
    orders[longer] = collate(starts[0], starts[1], locale);
    *ends[longer] = 0;
  }
  return (orders[0] < 0 && orders[1] < 0) || (orders[0] > 0 && orders[1] > 0);
}

// The elements of the whole characters with which both strings start, within `fitting`.
template <class Char> size_t commonStart(const Char *left, const Char *right, size_t fitting) {
  size_t same = 0;
  while (same < fitting && left[same] == right[same] && left[same] != 0)
    same++;
  if constexpr (sizeof(Char) == 1)
    while (same != 0 && same < fitting && (left[same] & 0xc0) == 0x80)
      same--;
  return same;
}

} // namespace

bool collatesByCode(void *locale) {
  // The answer is a 32-bit number in a pointer's place.
  const char *rules = locale ? nl_langinfo_l(_NL_COLLATE_NRULES, static_cast<locale_t>(locale))
                             : nl_langinfo(_NL_COLLATE_NRULES);
  return static_cast<uint32_t>(addressOf(rules)) == 0;
}

// Finding a terminator is hundreds of times quicker than collating. So each round looks far for
// one, and only then asks whether a little from the first difference on is all that the call reads.
template <class Char>
void judgeCollation(const Call &call, const Char *left, const Char *right, void *locale) {
  constexpr size_t kFarther = 256;
  const size_t rooms[] = {fittingOf<Char>(call, 0), fittingOf<Char>(call, 1)};
  const size_t same = commonStart(left, right, min(rooms[0], rooms[1]));
  const Char *const texts[] = {left + same, right + same};
  for (size_t count = 2;; count *= 4) {
    bool bothEnd = true;
    size_t shortest = map::kUnbounded; // The least room that is known to hold no terminator.
    size_t shorter = 0;
    for (size_t access = 0; access < 2; access++) {
      if (rooms[access] == map::kUnbounded / sizeof(Char))
        continue;
      const size_t fitting = rooms[access] - same;
      const size_t looked = min(fitting, count * kFarther);
      if (lengthWithin(texts[access], looked) < looked)
        continue;
      bothEnd = false;
      if (looked == fitting && fitting < shortest) {
        shortest = fitting;
        shorter = access;
      }
    }
    if (bothEnd || isSettledWithin(texts[0], texts[1], min(count, shortest), locale))
      return;
    if (count >= shortest)
      return judgeRunningOn(call, shorter);
  }
}

template void judgeCollation(const Call &, const char *, const char *, void *);
template void judgeCollation(const Call &, const wchar_t *, const wchar_t *, void *);

void CompareVersions::examine(const Call &call, const char *left, const char *right) {
  const size_t shorter = call.roomOf(0) <= call.roomOf(1) ? 0 : 1;
  const size_t room = call.roomOf(shorter);
  if (left == right && room != 0)
    return;
  size_t at = 0;
  while (at < room && left[at] == right[at] && left[at] != 0)
    at++;
  if (at < room && isDigit(left[at]) && isDigit(right[at])) {
    size_t number = at;
    while (number != 0 && isDigit(left[number - 1]))
      number--;
    // Of two whole numbers the longer is the greater. A leading zero makes a fraction, which the
    // first difference settles.
    if (left[number] != '0' && right[number] != '0')
      while (at < room && isDigit(left[at]) && isDigit(right[at]))
        at++;
  }
  if (at == room)
    judgeRunningOn(call, shorter);
}

} // namespace secheap::checks
