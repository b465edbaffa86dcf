// The forms that a program leaves alone lead to the ones that it replaces, as the standard says.
// RUN: %cxx -fsized-deallocation %s -o %t && %t && %preload %t
// RUN: %cxx -fsized-deallocation %s %runtime_a -o %t.static && %t.static

#include "testing.h"

#include <new>

namespace {

// Not from the heap: SecHeap would object if one of its own forms were handed this.
alignas(64) char arena[64];
int news, deletes;

void *take() {
  ++news;
  return arena;
}

} // namespace

void *operator new(size_t) { return take(); }
void *operator new(size_t, std::align_val_t) { return take(); }
void operator delete(void *) noexcept { ++deletes; }
void operator delete(void *, std::align_val_t) noexcept { ++deletes; }

int main() {
  constexpr std::align_val_t alignment{64};
  news = deletes = 0;
  operator delete(operator new(8, std::nothrow), 8);
  operator delete[](operator new[](8));
  operator delete[](operator new[](8), 8);
  operator delete[](operator new[](8, std::nothrow), std::nothrow);
  operator delete(operator new(8, alignment, std::nothrow), 8, alignment);
  operator delete[](operator new[](8, alignment), alignment);
  operator delete[](operator new[](8, alignment, std::nothrow), 8, alignment);
  REQUIRE(news == 7 && deletes == 7);
}
