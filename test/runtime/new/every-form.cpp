// Each operator new gives a block of the exact size and alignment, and each delete frees it.
// RUN: %cxx -fsized-deallocation %s -o %t -L%prefix/lib -lsecheap -Wl,-rpath,%prefix/lib
// RUN: %t

#include "testing.h"

#include <new>
#include <secheap.h>

namespace {

constexpr size_t kSize = 100;
constexpr std::align_val_t kAlignment{256};

template <typename... Arguments>
void check(void *block, size_t alignment, void (*release)(void *, Arguments...) noexcept,
           Arguments... arguments) {
  REQUIRE(is_aligned(block, alignment) && secheap_range(block) == kSize);
  release(OPAQUE(static_cast<char *>(block)), arguments...);
  REQUIRE(secheap_range(block) < 0);
}

} // namespace

int main() {
  using Align = std::align_val_t;
  using Nothrow = const std::nothrow_t &;
  using std::nothrow;

  check<>(operator new(kSize), 16, operator delete);
  check<>(operator new[](kSize), 16, operator delete[]);
  check<size_t>(operator new(kSize), 16, operator delete, kSize);
  check<size_t>(operator new[](kSize), 16, operator delete[], kSize);
  check<Nothrow>(operator new(kSize, nothrow), 16, operator delete, nothrow);
  check<Nothrow>(operator new[](kSize, nothrow), 16, operator delete[], nothrow);

  check<Align>(operator new(kSize, kAlignment), 256, operator delete, kAlignment);
  check<Align>(operator new[](kSize, kAlignment), 256, operator delete[], kAlignment);
  check<size_t, Align>(operator new(kSize, kAlignment), 256, operator delete, kSize, kAlignment);
  check<size_t, Align>(operator new[](kSize, kAlignment), 256, operator delete[], kSize,
                       kAlignment);
  check<Align, Nothrow>(operator new(kSize, kAlignment, nothrow), 256, operator delete, kAlignment,
                        nothrow);
  check<Align, Nothrow>(operator new[](kSize, kAlignment, nothrow), 256, operator delete[],
                        kAlignment, nothrow);
}
