// The numbers in printf and scanf formats.
#pragma once

#include "base/bits.h"

namespace secheap::checks {

template <class Char> constexpr bool isDigit(Char letter) { return letter >= '0' && letter <= '9'; }

// Moves past the digits, if any. -1 if they do not fit an int.
template <class Char> SECHEAP_INLINE int readDigits(const Char *&at) {
  int64_t value = 0;
  for (; isDigit(*at); at++)
    if (value <= INT32_MAX)
      value = value * 10 + (*at - '0');
  return value <= INT32_MAX ? static_cast<int>(value) : -1;
}

// Moves past the next letter if it is `wanted`.
template <class Char> SECHEAP_INLINE bool skip(const Char *&at, char wanted) {
  const bool found = *at == static_cast<Char>(wanted);
  at += found;
  return found;
}

// Moves past the rest of C23's "wN" or "wfN", and returns the integer's size. 0 if there is none
// such.
template <class Char> size_t readIntegerWidth(const Char *&at) {
  const bool isFast = skip(at, 'f');
  const int bits = readDigits(at);
  if (bits != 8 && bits != 16 && bits != 32 && bits != 64)
    return 0;
  return isFast && bits != 8 ? sizeof(int_fast16_t) : bits / 8;
}

} // namespace secheap::checks
