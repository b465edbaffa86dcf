#include "checks/print_format.h"

#include "checks/format_digits.h"

namespace secheap::checks {
namespace {

template <class Char> constexpr bool isFlag(Char letter) {
  return letter == '-' || letter == '0' || letter == '+' || letter == ' ' || letter == '#' ||
         letter == '\'' || letter == 'I';
}

template <class Char> constexpr bool isModifier(Char letter) {
  return letter == 'l' || letter == 'h' || letter == 'z' || letter == 'j' || letter == 't' ||
         letter == 'L' || letter == 'q' || letter == 'Z';
}

constexpr unsigned kBinarySince = 35;
constexpr unsigned kWidthsSince = 38;

template <class Char> constexpr bool takesWidth(Char letter) {
  return letter == 'd' || letter == 'i' || letter == 'o' || letter == 'u' || letter == 'x' ||
         letter == 'X' || letter == 'b' || letter == 'B' || letter == 'n';
}

enum class Length : uint8_t { Char, Short, Int, Long, LongLong, LongDouble };

template <class Char> Length readLength(const Char *&at) {
  if (!isModifier(*at))
    return Length::Int;
  switch (*at++) {
  case 'h':
    return skip(at, 'h') ? Length::Char : Length::Short;
  case 'l':
    return skip(at, 'l') ? Length::LongLong : Length::Long;
  case 'L':
  case 'q':
    return Length::LongDouble;
  default:
    return Length::Long;
  }
}

Length lengthOfBytes(size_t bytes) {
  return bytes == sizeof(char)    ? Length::Char
         : bytes == sizeof(short) ? Length::Short
         : bytes == sizeof(int)   ? Length::Int
                                  : Length::Long;
}

// What %Ls and %Ln touch differs between glibc's own code paths, so they count as the least.
bool classify(uint32_t letter, Length length, PrintConversion &conversion) {
  const bool isLong = length == Length::Long || length == Length::LongLong;
  conversion.passed = Passed::Word;
  switch (letter) {
  case 's':
    if (length != Length::LongDouble)
      conversion.use = isLong ? PrintConversion::WideString : PrintConversion::String;
    return true;
  case 'S':
    conversion.use = PrintConversion::WideString;
    return true;
  case 'n':
    conversion.use = PrintConversion::Count;
    conversion.countBytes = length == Length::Char    ? sizeof(char)
                            : length == Length::Short ? sizeof(short)
                            : isLong                  ? sizeof(long)
                                                      : sizeof(int);
    return true;
    // clang-format off
  case 'd': case 'i': case 'o': case 'u': case 'x': case 'X': case 'c': case 'C': case 'p':
  case 'b': case 'B':
    return true;
  case 'a': case 'A': case 'e': case 'E': case 'f': case 'F': case 'g': case 'G':
    // clang-format on
    conversion.passed = length >= Length::LongLong ? Passed::LongDouble : Passed::Double;
    return true;
  case '%':
  case 'm':
    conversion.passed = Passed::Not;
    return true;
  default:
    return false;
  }
}

} // namespace

template <class Char> int PrintFormat<Char>::number() {
  const int value = readDigits(at);
  confused = confused || value < 0;
  return value;
}

// The n of an "n$" if one is next, or else 0.
template <class Char> uint32_t PrintFormat<Char>::position() {
  const Char *after = at;
  const int value = readDigits(after);
  if (value <= 0 || *after != '$')
    return 0;
  at = after + 1;
  return value;
}

template <class Char> uint32_t PrintFormat<Char>::take(uint32_t position) {
  named = named || position != 0;
  taken += position == 0;
  confused = confused || (named && taken != 0);
  return position != 0 ? position : taken;
}

template <class Char> bool PrintFormat<Char>::parse(PrintConversion &conversion) {
  const uint32_t own = position();
  while (isFlag(*at))
    at++;
  if (skip(at, '*'))
    conversion.widthArgument = take(position());
  else
    number();
  if (skip(at, '.')) {
    if (skip(at, '*'))
      conversion.precisionArgument = take(position());
    else
      conversion.precision = number();
  }
  if (custom.has(*at))
    return false;
  Length length = Length::Int;
  if (glibcMinor >= kWidthsSince && skip(at, 'w')) {
    const size_t bytes = readIntegerWidth(at);
    if (bytes == 0 || !takesWidth(*at))
      return false;
    length = lengthOfBytes(bytes);
  } else {
    length = readLength(at);
  }
  if (*at == 0 || custom.has(*at))
    return false;
  if (((*at == 'b' || *at == 'B') && glibcMinor < kBinarySince) ||
      !classify(*at, length, conversion)) {
    conversion.passed = Passed::Not;
    conversion.use = PrintConversion::Unknown;
  }
  at++;
  if (conversion.passed != Passed::Not)
    conversion.argument = take(own);
  return true;
}

template <class Char> bool PrintFormat<Char>::next(PrintConversion &conversion) {
  const Char *percent = at;
  while (*percent && *percent != '%')
    percent++;
  if (confused || !*percent)
    return false;
  at = percent + 1;
  conversion = {};
  if (!parse(conversion))
    confused = true;
  return !confused;
}

template <class Char> bool mayFollowPointers(const Char *format) {
  for (const Char *at = format; *at; at++) {
    if (*at != '%')
      continue;
    // All that can stand before a conversion's letter sorts before the capitals, but for these.
    const Char *const first = at + 1;
    do
      at++;
    while (*at && *at != '%' &&
           (*at < 'A' || *at == 'I' || isModifier(*at) || *at == 'w' ||
            (*at == 'f' && at[-1] == 'w')));
    if (!*at)
      return false;
    // After a letter that glibc does not know, only the parser can tell where conversions start.
    if (at != first && *at == '%')
      return true;
    if (*at == 's' || *at == 'S' || *at == 'n')
      return true;
  }
  return false;
}

template class PrintFormat<char>;
template class PrintFormat<wchar_t>;
template bool mayFollowPointers(const char *);
template bool mayFollowPointers(const wchar_t *);

} // namespace secheap::checks
