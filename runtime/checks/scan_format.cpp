#include "checks/scan_format.h"

#include "checks/format_digits.h"

namespace secheap::checks {
namespace {

// A store of x87's format leaves the padding alone.
constexpr uint8_t kLongDoubleBytes = __LDBL_MANT_DIG__ == 64 ? 10 : sizeof(long double);

struct Modifiers {
  uint8_t integerBytes = sizeof(int);
  bool longDouble = false;
  bool allocates = false;

  bool isLong() const { return integerBytes == sizeof(long); }
};

template <class Char> Modifiers readModifiers(const Char *&at, ScanDialect dialect) {
  if (skip(at, 'h'))
    return {static_cast<uint8_t>(skip(at, 'h') ? sizeof(char) : sizeof(short))};
  if (skip(at, 'l'))
    return {sizeof(long), skip(at, 'l')};
  if (skip(at, 'L') || skip(at, 'q'))
    return {sizeof(long), true};
  if (skip(at, 'z') || skip(at, 'j') || skip(at, 't'))
    return {sizeof(long)};
  // An older glibc stops at this, and then stores nothing more.
  if (skip(at, 'w'))
    return {static_cast<uint8_t>(readIntegerWidth(at))};
  if (skip(at, 'm'))
    return {static_cast<uint8_t>(skip(at, 'l') ? sizeof(long) : sizeof(int)), false, true};
  const bool allocates =
      dialect == ScanDialect::Gnu && *at == 'a' && (at[1] == 's' || at[1] == 'S' || at[1] == '[');
  at += allocates;
  return {sizeof(int), false, allocates};
}

} // namespace

template <class Char> bool ScanFormat<Char>::skipSet() {
  skip(at, '^');
  skip(at, ']');
  while (*at && *at != ']')
    at++;
  return skip(at, ']');
}

template <class Char> bool ScanFormat<Char>::parseType(ScanConversion &conversion) {
  conversion.modifier = offset();
  const Modifiers modifiers = readModifiers(at, dialect);
  conversion.letter = offset();
  const Char letter = *at;
  if (!letter || modifiers.integerBytes == 0)
    return false;
  at++;

  auto scalar = [&](size_t bytes) {
    conversion.kind = ScanConversion::Scalar;
    conversion.elementBytes = bytes;
    return true;
  };
  auto characters = [&](ScanConversion::Kind kind) {
    const bool wide = modifiers.isLong() || letter == 'C' || letter == 'S';
    conversion.kind = modifiers.allocates ? ScanConversion::Allocated : kind;
    conversion.elementBytes = modifiers.allocates ? sizeof(void *) : wide ? sizeof(wchar_t) : 1;
    return true;
  };
  switch (letter) {
    // clang-format off
  case 'd': case 'i': case 'o': case 'u': case 'x': case 'X': case 'b': case 'n':
    return scalar(modifiers.integerBytes);
  case 'a': case 'A': case 'e': case 'E': case 'f': case 'F': case 'g': case 'G':
    // clang-format on
    return scalar(modifiers.longDouble ? kLongDoubleBytes
                  : modifiers.isLong() ? sizeof(double)
                                       : sizeof(float));
  case 'p':
    return scalar(sizeof(void *));
  case 'c':
  case 'C':
    return characters(ScanConversion::Characters);
  case 's':
  case 'S':
    return characters(ScanConversion::Word);
  case '[':
    return skipSet() && characters(ScanConversion::Set);
  default:
    return letter == '%';
  }
}

template <class Char> bool ScanFormat<Char>::parse(ScanConversion &conversion) {
  conversion.start = offset();
  conversion.body = conversion.digits = conversion.start + 1;
  at++;
  const bool numbered = isDigit(*at);
  int width = readDigits(at);
  int position = 0;
  bool suppressed = false;
  if (!numbered || skip(at, '$')) {
    position = width;
    conversion.body = offset();
    for (; *at == '*' || *at == '\'' || *at == 'I'; at++)
      suppressed = suppressed || *at == '*';
    conversion.digits = offset();
    width = readDigits(at);
  }
  if (position < 0 || position > kLastPosition || !parseType(conversion))
    return false;
  conversion.width = max(width, 0); // glibc takes one that is too large for none.
  conversion.end = offset();
  if (suppressed)
    conversion.kind = ScanConversion::Discarded;
  if (conversion.kind != ScanConversion::Discarded)
    conversion.argument = position != 0 ? position : ++taken;
  return true;
}

template <class Char> bool ScanFormat<Char>::next(ScanConversion &conversion) {
  while (*at && *at != '%')
    at++;
  if (confused || !*at)
    return false;
  conversion = {};
  confused = !parse(conversion);
  return !confused;
}

template class ScanFormat<char>;
template class ScanFormat<wchar_t>;

} // namespace secheap::checks
