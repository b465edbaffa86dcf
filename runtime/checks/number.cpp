#include "checks/number.h"

#include <langinfo.h>
#include <locale.h>

namespace secheap::checks {
namespace {

// Follows a number's syntax. It knows only ASCII, and so errs towards an early end.
template <class Char> class Reader {
public:
  Reader(const Char *text, size_t fitting) : next(text), left(fitting) {}

  // Once the room is used up, libc would look at one more character.
  bool stoppedInRoom() const { return left != 0; }

  bool take(char wanted) { return advanceIf(peek() == wanted); }
  bool takeDigit(int base) {
    const int each = peek();
    return advanceIf((each >= '0' && each <= '9' && each - '0' < base) ||
                     (each >= 'a' && each <= 'z' && each - 'a' + 10 < base));
  }
  bool takeDigits(int base) {
    const size_t before = left;
    while (takeDigit(base)) {
    }
    return left != before;
  }
  bool takeWord(const char *word) {
    while (*word && take(*word))
      word++;
    return *word == 0;
  }
  bool takeSign() { return take('+') || take('-'); }
  void takeSpaceAndSign() {
    while (advanceIf(peek() == ' ' || (peek() >= '\t' && peek() <= '\r'))) {
    }
    takeSign();
  }

private:
  // In lower case.
  int peek() const {
    if (left == 0 || static_cast<uint32_t>(*next) > 0x7f)
      return 0;
    const int each = static_cast<unsigned char>(*next);
    return each >= 'A' && each <= 'Z' ? each - 'A' + 'a' : each;
  }
  bool advanceIf(bool matches) {
    if (matches) {
      next++;
      left--;
    }
    return matches;
  }

  const Char *next;
  size_t left;
};

char decimalPoint(void *locale) {
  const bool given = locale && locale != LC_GLOBAL_LOCALE;
  return *(given ? nl_langinfo_l(RADIXCHAR, static_cast<locale_t>(locale))
                 : nl_langinfo(RADIXCHAR));
}

} // namespace

template <class Char> bool integerEnds(const Char *text, size_t fitting, int base, Binary binary) {
  if (base < 0 || base == 1 || base > 36)
    return true;
  Reader<Char> reader(text, fitting);
  reader.takeSpaceAndSign();
  if (reader.take('0')) {
    if ((base == 0 || base == 16) && reader.take('x'))
      base = 16;
    else if (binary == Binary::Yes && (base == 0 || base == 2) && reader.take('b'))
      base = 2;
    else if (base == 0)
      base = 8;
  }
  reader.takeDigits(base == 0 ? 10 : base);
  return reader.stoppedInRoom();
}

template <class Char> bool floatEnds(const Char *text, size_t fitting, void *locale) {
  Reader<Char> reader(text, fitting);
  reader.takeSpaceAndSign();
  if (reader.take('i')) {
    reader.takeWord("nfinity");
  } else if (reader.take('n')) {
    if (reader.takeWord("an("))
      while (reader.takeDigit(36) || reader.take('_')) {
      }
  } else {
    const bool zero = reader.take('0');
    const int base = zero && reader.take('x') ? 16 : 10;
    bool digits = reader.takeDigits(base) || (zero && base == 10);
    if (reader.take(decimalPoint(locale)))
      digits = reader.takeDigits(base) || digits;
    if (digits && reader.take(base == 16 ? 'p' : 'e')) {
      reader.takeSign();
      reader.takeDigits(10);
    }
  }
  return reader.stoppedInRoom();
}

template bool integerEnds(const char *, size_t, int, Binary);
template bool integerEnds(const wchar_t *, size_t, int, Binary);
template bool floatEnds(const char *, size_t, void *);
template bool floatEnds(const wchar_t *, size_t, void *);

} // namespace secheap::checks
