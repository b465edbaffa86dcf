#include "checks/print.h"

#include "base/kept_errno.h"
#include "checks/scratch.h"

#include <printf.h>
#include <syslog.h>

namespace secheap::checks {

CustomLetters customLetters;

namespace {

// NOLINTNEXTLINE(*-variadic-functions, cert-dcl50-cpp): it makes a va_list.
int printedLength(const char *format, ...) {
  va_list list;
  va_start(list, format);
  const KeptErrno kept;
  const int length = os::libc->vsnprintf(nullptr, 0, format, reinterpret_cast<VaList>(&list));
  va_end(list);
  return length;
}

// A narrow format's precision counts bytes of output, which few wide characters may use up.
SECHEAP_COLD bool fillsPrecision(const wchar_t *text, size_t count, size_t precision) {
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
SECHEAP_INLINE void judgePrintedString(const Call &call, uintptr_t address, int precision) {
  const size_t room = roomAt(address, false);
  const size_t fitting = room / sizeof(Element);
  const size_t limit = precision < 0 ? map::kUnbounded : precision;
  const Element *text = pointerTo<Element>(address);
  if (room == map::kUnbounded || limit <= fitting || endsWithin(text, fitting))
    return;
  if constexpr (sizeof(Element) > sizeof(Char))
    if (precision >= 0 && fillsPrecision(text, fitting, limit))
      return;
  judgeAt(call, address, (fitting + 1) * sizeof(Element), false);
}

// Whether the string at `address` reaches as far as `target`.
bool reaches(uintptr_t address, int precision, uintptr_t target) {
  const size_t distance = target - address;
  return address <= target && distance < roomAt(address, false) &&
         (precision < 0 || distance < static_cast<size_t>(precision)) &&
         lengthWithin(pointerTo<char>(address), distance) == distance;
}

// A program may have registered the letter out of the runtime's sight, as before it started, and a
// later glibc may define it. So glibc is asked.
template <class Char> SECHEAP_COLD bool takesNoArgument(const Char *letter) {
  char probe[12] = {'%'};
  for (size_t index = 1;
       index + 1 < sizeof probe && *letter > ' ' && *letter <= '~' && *letter != '%'; index++)
    probe[index] = static_cast<char>(*letter++);
  // These would be read as a flag or a modifier at the probe's start.
  if (probe[1] < 'A' || probe[1] == 'h' || probe[1] == 'l')
    return true;
  return parse_printf_format(probe, 0, nullptr) == 0;
}

// Judges the conversions of one call.
template <class Char> class Uses {
public:
  Uses(const Call &call, uintptr_t target) : call(call), target(target) {}

  // False at the end, and where the arguments become uncertain.
  SECHEAP_INLINE bool next(PrintFormat<Char> &format, PrintConversion &conversion) {
    const bool found = format.next(conversion);
    if (found && (conversion.use != PrintConversion::Unknown || takesNoArgument(format.letter())))
      return true;
    isCertain = !found && format.understood();
    if (!isCertain)
      effects = {true, true};
    return false;
  }

  SECHEAP_INLINE void judge(const PrintConversion &conversion, uintptr_t address) {
    if (!address)
      return;
    if (conversion.use == PrintConversion::String) {
      judgePrintedString<Char, char>(call, address, conversion.precision);
      effects.readsTarget |= address <= target && reaches(address, conversion.precision, target);
    } else if (conversion.use == PrintConversion::WideString) {
      judgePrintedString<Char, wchar_t>(call, address, conversion.precision);
      effects.readsTarget |= address == target;
    } else if (conversion.use == PrintConversion::Count) {
      judgeBuffer(call, address, conversion.countBytes, true);
      effects.acts = true;
    }
  }

  PrintEffects effects;
  bool isCertain = true;

private:
  const Call &call;
  uintptr_t target;
};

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

struct Argument {
  uintptr_t word;
  Passed passed;
};

// An argument can be found only if the format gives one type to it and to each before it.
template <class Char>
SECHEAP_NOINLINE PrintEffects judgePositional(const Call &call, const Char *text,
                                              uintptr_t target) {
  const PrintFormat<Char> start(text, customLetters, os::libc->minorVersion);
  Uses<Char> uses(call, target);
  PrintConversion conversion;
  // With fewer mentions than this position, one before it would have no type.
  uint32_t last = 0;
  for (PrintFormat<Char> format = start; uses.next(format, conversion);)
    last += (conversion.widthArgument != 0) + (conversion.precisionArgument != 0) +
            (conversion.argument != 0);
  const Buffer<Argument> buffer(last + 1);
  Argument *const arguments = buffer.data();
  if (!uses.isCertain || !arguments)
    return {true, true};

  os::libc->memset(arguments, 0, (last + 1) * sizeof *arguments);
  auto note = [&](uint32_t position, Passed passed) {
    if (position == 0 || position > last)
      return;
    if (arguments[position].passed != Passed::Not && arguments[position].passed != passed)
      last = position - 1;
    arguments[position].passed = passed;
  };
  for (PrintFormat<Char> format = start; format.next(conversion);) {
    note(conversion.widthArgument, Passed::Word);
    note(conversion.precisionArgument, Passed::Word);
    note(conversion.argument, conversion.passed);
  }
  ListCopy list(call);
  uint32_t found = 0;
  for (; found < last && arguments[found + 1].passed != Passed::Not; found++)
    arguments[found + 1].word = take(list, arguments[found + 1].passed);

  for (PrintFormat<Char> format = start; format.next(conversion);) {
    if (conversion.argument > found || conversion.precisionArgument > found) {
      uses.effects = {true, true};
      continue;
    }
    if (conversion.precisionArgument)
      conversion.precision = static_cast<int>(arguments[conversion.precisionArgument].word);
    uses.judge(conversion, arguments[conversion.argument].word);
  }
  return uses.effects;
}

} // namespace

template <class Char>
PrintEffects judgePrintArguments(const Call &call, const Char *text, uintptr_t target) {
  ListCopy list(call);
  Uses<Char> uses(call, target);
  PrintConversion conversion;
  for (PrintFormat<Char> format(text, customLetters, os::libc->minorVersion);
       uses.next(format, conversion);) {
    if (format.positional())
      return judgePositional(call, text, target);
    if (conversion.widthArgument)
      list.next<int>();
    if (conversion.precisionArgument)
      conversion.precision = list.next<int>();
    uses.judge(conversion, take(list, conversion.passed));
  }
  return uses.effects;
}

template PrintEffects judgePrintArguments(const Call &, const char *, uintptr_t);
template PrintEffects judgePrintArguments(const Call &, const wchar_t *, uintptr_t);

bool isLogged(int priority) { return (setlogmask(0) & LOG_MASK(LOG_PRI(priority))) != 0; }

} // namespace secheap::checks
