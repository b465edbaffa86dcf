// Built without SecHeap: frames that have no records, and ways out that leave some behind.
#include "elsewhere.h"

#include <csetjmp>

// The array is never written before it is checked, so all that earlier frames left is still there.
extern "C" void use_unrecorded_array() {
  char array[16384];
  for (size_t start = 0; start < sizeof array; start += 8) {
    load_at(array + start, static_cast<ptrdiff_t>(sizeof array - 1 - start));
    load_at(array + start, -static_cast<ptrdiff_t>(start));
    load_at(array + start, 7);
  }
  for (size_t start = sizeof array; start != 0; start -= 16)
    fill_by_libc(array + start - 16, sizeof array - start + 16);
}

extern "C" void jump(std::jmp_buf target) { std::longjmp(target, 1); } // NOLINT(*setjmp*, cert-*)

extern "C" void throw_number() { throw 1; } // NOLINT(*exception-baseclass)
