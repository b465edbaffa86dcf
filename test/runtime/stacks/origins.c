// A report has the stack, from the program's own call on, and the block's origins.
// RUN: %cc -O2 -g -fno-optimize-sibling-calls %s -o %t
// RUN: %preload SECHEAP_OPTIONS=track_origins=1 %t right 40
// RUN: %aborts %preload SECHEAP_OPTIONS=track_origins=1 %t wrong 40 2>&1 | FileCheck %s
// RUN: %aborts %preload SECHEAP_OPTIONS=track_origins=1 %t wrong 400000 2>&1 | FileCheck %s
// RUN: %aborts %preload SECHEAP_OPTIONS=track_origins=1 PATH=/none %t wrong 40 2>&1 | FileCheck %s
// RUN: %aborts %preload %t wrong 40 2>&1 | FileCheck %s --check-prefix=NONE
// RUN: %aborts %preload SECHEAP_OPTIONS=track_origins=1000000000 %t wrong 40 2>&1 | FileCheck %s --check-prefix=NONE
// RUN: %gcc -O2 -static -fno-builtin -fno-optimize-sibling-calls -I%source_dir/test/support %s %runtime_a -o %t.static
// RUN: %aborts env SECHEAP_OPTIONS=track_origins=1 %t.static wrong 40 2>&1 | FileCheck %s
// CHECK: #0 {{.*}} in free_again
// CHECK-NEXT: #1 {{.*}} in main
// CHECK-DAG: #0 {{.*}} in free_first
// CHECK-DAG: #0 {{.*}} in grow_block
// NONE: #0 {{.*}} in free_again
// NONE-NOT: {{free_first|grow_block}}

#include "testing.h"

static volatile int last;

__attribute__((noinline)) static char *grow_block(char *block, size_t size) {
  return realloc(block, size);
}
__attribute__((noinline)) static void free_first(char *block) {
  free(block);
  last = 1;
}
__attribute__((noinline)) static void free_again(char *block) {
  free(block);
  last = 2;
}

int main(int argc, char **argv) {
  const size_t size = to_size(argv[2]);
  char *block = grow_block(allocate(size), size + 1);
  free_first(OPAQUE(block));
  free_again(is_wrong(argv) ? block : NULL); // NOLINT(*.Malloc)
}
