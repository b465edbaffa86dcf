// A lookup outlasts a call only if the block does. A check that runs rarely is a call itself.
//
// DEFINE: %{run} = %t right freed && %t right shrunk && %t right loop && %t right rare && \
// DEFINE:   %t right callee && %t right big && \
// DEFINE:   %aborts %t wrong freed 2>&1 | FileCheck %s --check-prefix=FREED && \
// DEFINE:   %aborts %t wrong callee 2>&1 | FileCheck %s --check-prefix=FREED && \
// DEFINE:   %aborts %t wrong loop 2>&1 | FileCheck %s --check-prefix=FREED && \
// DEFINE:   %aborts %t wrong shrunk 2>&1 | FileCheck %s --check-prefix=PAST -DFUNCTION=resize_between && \
// DEFINE:   %aborts %t wrong big 2>&1 | grep "100 bytes past the end of a 199900-byte" && \
// DEFINE:   %aborts %t wrong rare 2>&1 | FileCheck %s --check-prefix=PAST -DFUNCTION=rarely
//
// RUN: %cc_all -O2 -g %s -o %t && %{run}
// RUN: %cc_all -O2 -g %huge %s -o %t && %{run}
// RUN: %cc_all -Os -g %s -o %t && %{run}
//
// FREED: heap-use-after-free in a store
// PAST: 1 byte past the end of a 100-byte block
// PAST-NEXT: #0 0x{{[0-9a-f]+}} in [[FUNCTION]]

#include "testing.h"

#define OUT_OF_LINE __attribute__((noinline))

OUT_OF_LINE static void free_if(bool frees, char *block) {
  if (frees)
    free(OPAQUE(block));
}

OUT_OF_LINE static void resize_in_place(char *block, size_t size) {
  REQUIRE(OPAQUE(realloc(OPAQUE(block), size)) == block);
}

OUT_OF_LINE static void free_between(char *block, bool frees) {
  block[1] = 1;
  free_if(frees, block);
  block[1] = 2;
}

OUT_OF_LINE static void resize_between(char *block, size_t size) {
  block[1] = 1;
  resize_in_place(block, size);
  block[100] = 2;
}

OUT_OF_LINE static void resize_large_between(volatile char *block, size_t size) {
  block[199999] = 1;
  resize_in_place((char *)block, size);
  block[199999] = 2;
}

OUT_OF_LINE static void free_in_loop(char *block, int rounds, int freeing_round) {
  for (int round = 0; round < rounds; round++) {
    block[round] = 1;
    free_if(round == freeing_round, block);
  }
}

OUT_OF_LINE static void store_in_callee(volatile char *block) { block[1] = 2; }

OUT_OF_LINE static void free_before_callee(volatile char *block, bool frees) {
  block[1] = 1;
  store_in_callee(block);
  free_if(frees, (char *)block);
  store_in_callee(block);
}

OUT_OF_LINE static void rarely(char *block, size_t index) {
  if (__builtin_expect(index > 90, 0))
    block[index] = 1;
}

int main(int argc, char **argv) {
  const bool wrong = is_wrong(argv);
  if (argv[2][0] == 'f')
    free_between(allocate(8), wrong);
  else if (argv[2][0] == 's') // The twin grows, so its first bounds are too small.
    resize_between(allocate(wrong ? 104 : 100), wrong ? 100 : 104);
  else if (argv[2][0] == 'b')
    resize_large_between(allocate(200000), wrong ? 199900 : 200000);
  else if (argv[2][0] == 'c')
    free_before_callee(allocate(8), wrong);
  else if (argv[2][0] == 'l')
    free_in_loop(allocate(50), OPAQUE(50), wrong ? 48 : 49);
  else
    rarely(allocate(100), 99 + wrong);
}
