// Reads printf formats as glibc does. It calls nothing, and looks only at the format.
#pragma once

#include "base/atomic.h"
#include "base/bits.h"

namespace secheap::checks {

// The letters to which a program has given a meaning of its own.
class CustomLetters {
public:
  void add(uint32_t letter) {
    if (letter < kLetters)
      added[letter].store(true);
    hasAny.store(true);
  }
  bool any() const { return hasAny.load(); }
  bool has(uint32_t letter) const { return letter < kLetters && added[letter].load(); }

private:
  static constexpr uint32_t kLetters = 256;
  Atomic<bool> added[kLetters] = {};
  Atomic<bool> hasAny = {};
};

// How an argument is passed. Both ABIs give every integer and pointer one word.
enum class Passed : uint8_t { Not, Word, Double, LongDouble };

struct PrintConversion {
  // glibc prints a conversion that it does not know as it stands, and takes no argument for it.
  enum Use : uint8_t { Value, String, WideString, Count, Unknown };

  // Arguments are numbered from 1, and 0 is none.
  uint32_t widthArgument = 0;
  uint32_t precisionArgument = 0;
  uint32_t argument = 0;
  int precision = -1;
  Passed passed = Passed::Not;
  Use use = Value;
  uint8_t countBytes = 0;
};

template <class Char> class PrintFormat {
public:
  // `glibcMinor` is the 36 of glibc 2.36.
  PrintFormat(const Char *format, const CustomLetters &letters, unsigned glibcMinor)
      : at(format), custom(letters), glibcMinor(glibcMinor) {}

  // False at the end, and at a conversion whose arguments are uncertain.
  bool next(PrintConversion &conversion);

  // The last conversion's letter, and the format after it.
  const Char *letter() const { return at - 1; }

  bool understood() const { return !confused; }
  // Whether the conversions so far name their arguments, as %2$s does.
  bool positional() const { return named; }

private:
  bool parse(PrintConversion &conversion);
  int number();
  uint32_t position();
  uint32_t take(uint32_t position);

  const Char *at;
  const CustomLetters &custom;
  unsigned glibcMinor;
  uint32_t taken = 0;
  bool named = false;
  bool confused = false;
};

// A quick look. If it is false, no conversion follows a pointer.
template <class Char> bool mayFollowPointers(const Char *format);

} // namespace secheap::checks
