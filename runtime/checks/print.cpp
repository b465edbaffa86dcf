#include "checks/print.h"

#include <errno.h>
#include <syslog.h>

namespace secheap::checks {

CustomLetters customLetters;

namespace {

// Arguments that a format names by a later position go unchecked.
constexpr uint32_t kLastPosition = 256;

// NOLINTNEXTLINE(*-variadic-functions, cert-dcl50-cpp): it makes a va_list.
int printedLength(const char *format, ...) {
  va_list list;
  va_start(list, format);
  const int savedErrno = errno;
  const int length = os::libc->vsnprintf(nullptr, 0, format, reinterpret_cast<VaList>(&list));
  errno = savedErrno;
  va_end(list);
  return length;
}

// A narrow format's precision counts bytes of output, which few wide characters may use up.
SECHEAP_COLD bool endsWithin(const wchar_t *text, size_t count, size_t precision) {
  size_t bytes = 0;
  for (size_t index = 0; index < count && bytes < precision; index++) {
    const int length = printedLength("%lc", text[index]);
    if (length < 0)
      return true;
    bytes += length;
  }
  return bytes >= precision;
}

template <class Char, class Element>
SECHEAP_INLINE void judgeString(const Call &call, uintptr_t address, int precision) {
  const size_t room = roomAt(address, false);
  const size_t fitting = room / sizeof(Element);
  const size_t limit = precision < 0 ? map::kUnbounded : precision;
  const Element *text = pointerTo<Element>(address);
  if (room == map::kUnbounded || limit <= fitting || lengthWithin(text, fitting) < fitting)
    return;
  if constexpr (sizeof(Element) > sizeof(Char))
    if (precision >= 0 && endsWithin(text, fitting, limit))
      return;
  judgeAt(call, address, (fitting + 1) * sizeof(Element), false);
}

template <class Char>
SECHEAP_INLINE void judgeUse(const Call &call, const PrintConversion &conversion,
                             uintptr_t address) {
  if (!address)
    return;
  if (conversion.use == PrintConversion::String)
    judgeString<Char, char>(call, address, conversion.precision);
  else if (conversion.use == PrintConversion::WideString)
    judgeString<Char, wchar_t>(call, address, conversion.precision);
  else if (conversion.use == PrintConversion::Count &&
           conversion.countBytes > roomAt(address, true))
    judgeAt(call, address, conversion.countBytes, true);
}

// The value of a word, and 0 for anything else.
SECHEAP_INLINE uintptr_t take(ListCopy &list, Passed passed) {
  if (passed == Passed::Word)
    return list.next<uintptr_t>();
  if (passed == Passed::Double)
    list.next<double>();
  else if (passed == Passed::LongDouble)
    list.next<long double>();
  return 0;
}

// An argument can be found only if the format gives one type to it and to each before it.
class Positions {
public:
  // An initializer may become a call to the memset that the runtime interposes.
  Positions() { os::libc->memset(types, static_cast<int>(Passed::Not), sizeof types); }

  void note(uint32_t position, Passed passed) {
    if (position == 0 || position > kLastPosition)
      return;
    if (types[position] != Passed::Not && types[position] != passed)
      firstDisputed = min(firstDisputed, position);
    types[position] = passed;
  }

  bool find(const Call &call, uint32_t position, uintptr_t &word) const {
    if (position >= firstDisputed)
      return false;
    ListCopy list(call);
    for (uint32_t each = 1; each <= position; each++) {
      if (types[each] == Passed::Not)
        return false;
      word = take(list, types[each]);
    }
    return true;
  }

private:
  Passed types[kLastPosition + 1];
  uint32_t firstDisputed = kLastPosition + 1;
};

template <class Char> SECHEAP_NOINLINE void judgePositional(const Call &call, const Char *text) {
  Positions positions;
  PrintConversion conversion;
  PrintFormat<Char> survey(text, customLetters);
  while (survey.next(conversion)) {
    positions.note(conversion.widthArgument, Passed::Word);
    positions.note(conversion.precisionArgument, Passed::Word);
    positions.note(conversion.argument, conversion.passed);
  }
  if (!survey.understood())
    return;
  for (PrintFormat<Char> format(text, customLetters); format.next(conversion);) {
    uintptr_t word = 0;
    if (conversion.use == PrintConversion::Value)
      continue;
    if (conversion.precisionArgument) {
      if (!positions.find(call, conversion.precisionArgument, word))
        continue;
      conversion.precision = static_cast<int>(word);
    }
    if (positions.find(call, conversion.argument, word))
      judgeUse<Char>(call, conversion, word);
  }
}

} // namespace

template <class Char> void judgePrintArguments(const Call &call, const Char *text) {
  ListCopy list(call);
  PrintConversion conversion;
  for (PrintFormat<Char> format(text, customLetters); format.next(conversion);) {
    if (format.positional())
      return judgePositional(call, text);
    if (conversion.widthArgument)
      list.next<int>();
    if (conversion.precisionArgument)
      conversion.precision = list.next<int>();
    judgeUse<Char>(call, conversion, take(list, conversion.passed));
  }
}

template void judgePrintArguments(const Call &, const char *);
template void judgePrintArguments(const Call &, const wchar_t *);

bool isLogged(int priority) { return (setlogmask(0) & LOG_MASK(LOG_PRI(priority))) != 0; }

} // namespace secheap::checks
