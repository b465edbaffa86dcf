// The quick pass over a printf format. It knows only the commonest conversions, and leaves all
// else, and every verdict, to print.cpp.
#include "checks/print.h"

#include "base/lanes.h"
#include "checks/format_digits.h"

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

// What a letter means in a conversion. The parts of one stand in this order.
enum class Part : uint8_t { Flag, Width, Precision, Length, Word, Double, String, Percent, Other };

struct Parts {
  Part of[256];

  constexpr Parts() : of() {
    for (Part &part : of)
      part = Part::Other;
    constexpr const char *kLetters[] = {" #+-0",    "*123456789", ".", "hjltz",
                                        "Xcdiopux", "EGefg",      "s", "%"};
    for (size_t part = 0; part < sizeof kLetters / sizeof *kLetters; part++)
      for (const char *letter = kLetters[part]; *letter; letter++)
        of[static_cast<uint8_t>(*letter)] = static_cast<Part>(part);
  }
  SECHEAP_INLINE Part at(const char *letter) const { return of[static_cast<uint8_t>(*letter)]; }
};
constexpr Parts kParts;

SECHEAP_NOINLINE SECHEAP_KEEPS_REGISTERS bool staysInRoom(const char *text, size_t limit,
                                                          size_t bound, uintptr_t target) {
  const map::Probe probe(addressOf(text));
  if (probe.state == map::kForeign && bound == map::kUnbounded)
    return target == 0 || map::Probe(target).isInHeap();
  const size_t room = min(map::roomOf(probe), bound);
  return target - addressOf(text) >= room && (limit <= room || endsWithin(text, room));
}

// The same beside the index of another allocator's blocks. A string of unknown extent may hold the
// target, unless that is in a block.
SECHEAP_NOINLINE SECHEAP_KEEPS_REGISTERS bool staysInShadowedRoom(const char *text, size_t limit,
                                                                  size_t bound, uintptr_t target) {
  const size_t room = min(map::other::roomAt(addressOf(text)), bound);
  if (room == map::kUnbounded)
    return target == 0 || map::other::isPlainlyInBlock(target);
  return target - addressOf(text) >= room && (limit <= room || endsWithin(text, room));
}

// Whether a string, or its first `limit` bytes, stays within its block and clear of the target.
template <Lookups kLookups>
SECHEAP_INLINE bool isPlainlyReadable(const char *text, size_t limit, size_t bound,
                                      uintptr_t target) {
  if (kLookups == Lookups::Shadowed)
    return staysInShadowedRoom(text, limit, bound, target);
  return SECHEAP_LIKELY((map::leafAt(addressOf(text)) | target | ~bound) == 0) ||
         staysInRoom(text, limit, bound, target);
}

// Passes a width or a precision, and gives its value. A negative one is as good as none.
SECHEAP_INLINE size_t takeNumber(const char *&at, ListCopy &list) {
  if (*at == '*') { // A digit after it names an argument, and is no part that may follow.
    at++;
    return static_cast<ptrdiff_t>(list.next<int>());
  }
  size_t value = 0;
  for (; isDigit(*at); at++)
    value = min<size_t>(value * 10 + (*at - '0'), UINT32_MAX);
  return value;
}

// Passes all that comes before a conversion's letter. The precision is a string's limit.
SECHEAP_INLINE Part takeConversion(const char *&at, ListCopy &list, size_t &limit) {
  Part part = kParts.at(at);
  if (part > Part::Length)
    return part;
  for (; part == Part::Flag; part = kParts.at(at))
    at++;
  if (part == Part::Width)
    takeNumber(at, list);
  if (*at == '.')
    limit = takeNumber(++at, list);
  if (kParts.at(at) != Part::Length)
    return kParts.at(at);
  at += at[1] == *at && (*at == 'l' || *at == 'h') ? 2 : 1;
  return kParts.at(at) == Part::Word ? Part::Word : Part::Other;
}

} // namespace

template <Lookups kLookups>
bool isPlainlyPrintable(const char *format, size_t formatBound, VaList arguments,
                        uintptr_t target) {
  if (!format || customLetters.any() ||
      !isPlainlyReadable<kLookups>(format, map::kUnbounded, formatBound, target))
    return false;
  ListCopy list(arguments);
  for (const char *at = skipText(format); *at != 0; at = skipText(at + 1)) {
    size_t limit = map::kUnbounded;
    const Part part = takeConversion(++at, list, limit);
    if (part == Part::String) {
      if (!isPlainlyReadable<kLookups>(list.next<const char *>(), limit, map::kUnbounded, target))
        return false;
    } else if (part == Part::Word) {
      list.next<uintptr_t>();
    } else if (part == Part::Double) {
      list.next<double>();
    } else if (part != Part::Percent || at[-1] != '%') {
      return false;
    }
  }
  return true;
}

template bool isPlainlyPrintable<Lookups::Plain>(const char *, size_t, VaList, uintptr_t);
template bool isPlainlyPrintable<Lookups::Shadowed>(const char *, size_t, VaList, uintptr_t);

} // namespace secheap::checks
