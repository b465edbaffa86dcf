// What opts out of AddressSanitizer opts out of the checks of loads and stores, but not of libc's.
//
// DEFINE: %{check} = %t right && %aborts %t wrong load && %aborts %t wrong libc
// RUN: %cxx_all -O0 %s -o %t && %{check}
// RUN: %cxx_all -O2 %s -o %t && %{check}

#include "testing.h"

namespace {

__attribute__((no_sanitize("address"))) int plain(const int *word) { return *word; }
__attribute__((no_sanitize_address)) int older(const int *word) { return *word; }
__attribute__((no_address_safety_analysis)) int oldest(const int *word) { return *word; }
__attribute__((no_sanitize("address"), always_inline)) inline int inlined(const int *word) {
  return *word;
}
template <class Word> [[clang::no_sanitize("address")]] Word generic(const Word *word) {
  return *word;
}
__attribute__((no_sanitize("address"))) void clear(char *block, size_t size) {
  memset(block, 0, size);
}

} // namespace

__attribute__((no_sanitize("address"),
               aligned(16))) unsigned char table[3]; // NOLINT(*internal-linkage)

int main(int, char **argv) {
  char *block = allocate(3);
  const auto *word = reinterpret_cast<const int *>(block);
  OPAQUE(plain(word) ^ older(word) ^ oldest(word) ^ inlined(word) ^ generic(word));
  OPAQUE(table[OPAQUE(3)]);
  clear(block, OPAQUE(size_t{3} + is_wrong_in(argv, "libc")));
  if (is_wrong_in(argv, "load"))
    OPAQUE(*OPAQUE(word));
}
