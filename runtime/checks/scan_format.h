// Reads scanf formats as glibc does. It calls nothing, and looks only at the format.
#pragma once

#include "base/bits.h"

namespace secheap::checks {

// Whether "%as" allocates a string, or reads a float and then an "s".
enum class ScanDialect : uint8_t { Gnu, Iso };

struct ScanConversion {
  enum Kind : uint8_t {
    Discarded,  // Has no argument.
    Scalar,     // A number or a pointer.
    Allocated,  // A pointer to text that glibc allocates.
    Characters, // %c
    Word,       // %s
    Set,        // %[
  };

  Kind kind = Discarded;
  uint8_t elementBytes = 0; // Of the scalar, or of one character of the target.
  uint32_t width = 0;       // 0: none.
  uint32_t argument = 0;    // From 1.

  // Offsets in the format.
  size_t start = 0;    // Of the '%'.
  size_t body = 0;     // After that and any "n$".
  size_t digits = 0;   // After the flags.
  size_t modifier = 0; // After the width.
  size_t letter = 0;
  size_t end = 0;

  bool isText() const { return kind >= Characters; }
};

template <class Char> class ScanFormat {
public:
  static constexpr int kLastPosition = 4096; // NL_ARGMAX

  ScanFormat(const Char *format, ScanDialect spoken) : text(format), at(format), dialect(spoken) {}

  // False at the end, and at a conversion that it does not know.
  bool next(ScanConversion &conversion);
  bool understood() const { return !confused; }

private:
  bool parse(ScanConversion &conversion);
  bool parseType(ScanConversion &conversion);
  bool skipSet();
  size_t offset() const { return at - text; }

  const Char *text;
  const Char *at;
  ScanDialect dialect;
  uint32_t taken = 0;
  bool confused = false;
};

} // namespace secheap::checks
