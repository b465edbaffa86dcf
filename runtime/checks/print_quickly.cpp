// The quick pass over a printf format. It knows only the commonest conversions, and leaves all
// else, and every verdict, to print.cpp.
#include "checks/print.h"

#include "base/lanes.h"

namespace secheap::checks {
namespace {

// The next '%', or the end. An aligned load never reaches a page that the string does not.
SECHEAP_INLINE const char *skipText(const char *at) {
  if (*at == '%' || *at == 0)
    return at;
  uintptr_t block = alignDown(addressOf(at), sizeof(Bytes));
  for (unsigned wanted = UINT32_MAX << addressOf(at) % sizeof(Bytes);; wanted = UINT32_MAX) {
    const Bytes bytes = *pointerTo<Bytes>(block);
    if (const unsigned found = bitsOf((bytes == '%') | (bytes == 0)) & wanted)
      return pointerTo<char>(block + __builtin_ctz(found));
    block += sizeof(Bytes);
  }
}

constexpr uint64_t setOf(const char *letters, char least) {
  uint64_t set = 0;
  for (; *letters; letters++)
    set |= uint64_t{1} << (*letters - least);
  return set;
}
SECHEAP_INLINE bool isIn(uint64_t set, char least, char letter) {
  const auto place = static_cast<uint8_t>(letter - least);
  return place < 64 && (set >> place & 1);
}
constexpr uint64_t kLayout = setOf(" #*+-.0123456789", ' ');
constexpr uint64_t kLengths = setOf("hjltz", 'A');
constexpr uint64_t kWords = setOf("Xcdiopux", 'A');
constexpr uint64_t kDoubles = setOf("EGefg", 'A');

// Whether a string, or its first `limit` bytes, stays within its block and clear of the target.
SECHEAP_INLINE bool isPlainlyReadable(const char *text, size_t limit, size_t bound,
                                      uintptr_t target) {
  const map::Probe probe(addressOf(text));
  if (probe.state == map::kForeign && bound == map::kUnbounded)
    return target == 0 || !map::Probe(target).isForeign();
  const size_t room = min(map::roomOf(probe), bound);
  return target - addressOf(text) >= room && (limit <= room || endsWithin(text, room));
}

SECHEAP_INLINE bool isDigit(char letter) { return letter >= '0' && letter <= '9'; }

// Passes the flags, the width and the precision. The precision is a string's limit.
SECHEAP_INLINE const char *skipLayout(const char *at, ListCopy &list, size_t &limit) {
  while (*at == '0' || *at == '-' || *at == '#' || *at == '+' || *at == ' ')
    at++;
  if (*at == '*' && !isDigit(at[1])) {
    list.next<int>();
    at++;
  } else {
    while (isDigit(*at))
      at++;
  }
  if (*at != '.')
    return at;
  at++;
  if (*at == '*' && !isDigit(at[1])) {
    limit = static_cast<ptrdiff_t>(list.next<int>()); // A negative one is none.
    return at + 1;
  }
  for (limit = 0; isDigit(*at); at++)
    limit = min<size_t>(limit * 10 + (*at - '0'), UINT32_MAX);
  return at;
}

} // namespace

bool isPlainlyPrintable(const char *format, size_t formatBound, VaList arguments,
                        uintptr_t target) {
  if (!format || customLetters.any() ||
      !isPlainlyReadable(format, map::kUnbounded, formatBound, target))
    return false;
  const char *at = skipText(format);
  if (*at == 0)
    return true;
  for (ListCopy list(arguments); *at != 0; at = skipText(at + 1)) {
    size_t limit = map::kUnbounded;
    if (isIn(kLayout, ' ', *++at))
      at = skipLayout(at, list, limit);
    if (*at == 's') {
      if (!isPlainlyReadable(list.next<const char *>(), limit, map::kUnbounded, target))
        return false;
      continue;
    }
    if (isIn(kDoubles, 'A', *at)) {
      list.next<double>();
      continue;
    }
    if (isIn(kLengths, 'A', *at))
      at += at[1] == *at && (*at == 'l' || *at == 'h') ? 2 : 1;
    if (isIn(kWords, 'A', *at))
      list.next<uintptr_t>();
    else if (*at != '%' || at[-1] != '%')
      return false;
  }
  return true;
}

} // namespace secheap::checks
