// What the fuzzers share.
#pragma once

#include "base/text.h"

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <vector>

#define REQUIRE(condition)                                                                         \
  ((condition) ? void() : (std::fputs("failed: " #condition "\n", stderr), std::abort()))

// In a block of just its size, so that AddressSanitizer sees a read past the terminator.
template <class Char> std::vector<Char> terminated(const uint8_t *data, size_t size) {
  size_t length = 0;
  while (length < size && data[length])
    length++;
  std::vector<Char> text(length + 1);
  for (size_t index = 0; index < length; index++)
    text[index] = static_cast<Char>(data[index]);
  return text;
}

inline void requirePrintable(secheap::Text line, void * /*context*/) {
  for (const char letter : line)
    REQUIRE(static_cast<unsigned char>(letter) >= ' ');
}
