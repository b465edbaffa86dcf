// Under on_error=log an access that the processor stops is reported once, and goes on.
//
// RUN: %cc -g %s -o %t
// DEFINE: %{log} = %preload SECHEAP_OPTIONS=on_error=log
// DEFINE: %{overflow} = 2>&1 | FileCheck %s --check-prefix=OVERFLOW --implicit-check-not=ERROR
// DEFINE: %{freed} = 2>&1 | FileCheck %s --check-prefix=FREED --implicit-check-not=ERROR
// OVERFLOW: ERROR: SecHeap: heap-buffer-overflow
// OVERFLOW: went on
// FREED: ERROR: SecHeap: heap-use-after-free in load
// FREED: went on
//
// RUN: %{log} %t right all 2>&1 | FileCheck %s --check-prefix=RIGHT --implicit-check-not=SecHeap
// RIGHT: went on
// RUN: %{log} %t wrong small %{overflow}
// RUN: %preload SECHEAP_OPTIONS=on_error=log:guard_method=mprotect %t wrong small %{overflow}
// RUN: %{log} %t wrong large %{overflow}
// RUN: %{log} %t wrong before %{overflow}
// RUN: %{log} %t wrong freed %{freed}
// RUN: %preload SECHEAP_OPTIONS=on_error=log:profile=strict %t wrong freed %{freed}
// RUN: %preload SECHEAP_OPTIONS=on_error=log:sweep=1 %t wrong freed %{freed}
// RUN: %preload SECHEAP_OPTIONS=on_error=log:profile=strict %t wrong beside-freed %{freed}
//
// A call that a check has reported neither faults nor fails.
// RUN: %{log} %t wrong memcpy %{overflow}
// RUN: %{log} %t wrong write %{overflow}
//
// What a stray store leaves behind is in no block from calloc.
// RUN: %{log} %t wrong calloc %{overflow}
//
// Without the option the signal ends the program, as it does for a jump into the heap with it.
// RUN: %faults %preload %t wrong large
// RUN: %faults %{log} %t wrong jump

#include "testing.h"

#include <sys/mman.h>
#include <sys/syscall.h>

// NOLINTBEGIN(clang-analyzer-*): deliberate mistakes
static void read_bytes(const volatile char *start, size_t count) {
  for (size_t i = 0; i < count; i++)
    (void)start[i];
}

static char *block_before_guard(int sink) {
  for (;;) {
    char *block = allocate(60);
    if (syscall(SYS_write, sink, block + 128, 1) != 1)
      return block;
  }
}

int main(int argc, char **argv) {
  const int sink = memfd_create("sink", 0);
  char *large = allocate(MIB);
  const size_t page = page_size();

  read_bytes(block_before_guard(sink), is_wrong_in(argv, "small") ? 129 : 60);
  read_bytes(large, MIB + (is_wrong_in(argv, "large") ? 3 * page : 0));
  read_bytes(large - (is_wrong_in(argv, "before") ? page : 0), page);

  static char copy[2 * MIB];
  memcpy(copy, large, MIB + (is_wrong_in(argv, "memcpy") ? 2 * page : 0));
  const size_t bytes = MIB + (is_wrong_in(argv, "write") ? 2 * page : 0);
  REQUIRE(write(sink, large, bytes) == (long)bytes);

  if (is_wrong_in(argv, "calloc"))
    ((volatile char *)large)[MIB + page] = 1;
  free(OPAQUE(large));
  if (is_wrong_in(argv, "freed"))
    read_bytes(large, 8 * page);
  if (is_wrong_in(argv, "beside-freed"))
    read_bytes(large - 8, MIB + 16);
  if (is_wrong_in(argv, "jump"))
    ((void (*)(void))(uintptr_t)large)();
  for (int round = 0; round < 4; round++) {
    char *zeroed = calloc(1, MIB + 2 * page);
    REQUIRE(all_bytes_are(zeroed, 0, MIB + 2 * page));
    free(zeroed);
  }
  puts("went on");
}
// NOLINTEND(clang-analyzer-*)
