// What was learnt of a library's frames is not applied to the one that takes its place.
// RUN: %cc -O2 -shared -fPIC -DSIZE=256 %s -o %t.small.so
// RUN: %cc -O2 -shared -fPIC -DSIZE=1024 %s -o %t.large.so
// RUN: %cc %s -o %t
// RUN: %preload SECHEAP_OPTIONS=check_stack=1 %t %t.small.so 256 %t.large.so 1024 %t.small.so 256
// RUN: %aborts %preload SECHEAP_OPTIONS=check_stack=1 %t %t.large.so 1024 %t.small.so 512 2>&1 | FileCheck %s
// CHECK: ERROR: SecHeap: stack-buffer-overflow in memset

#include "testing.h"

#include <dlfcn.h>

#ifdef SIZE
void fill(size_t size) {
  char buffer[SIZE];
  memset(OPAQUE(&buffer[0]), 0, size);
  OPAQUE(&buffer[0]);
}
#else
int main(int argc, char **argv) {
  for (int next = 1; next < argc; next += 2) {
    void *library = dlopen(argv[next], RTLD_NOW);
    REQUIRE(library);
    ((void (*)(size_t))dlsym(library, "fill"))(to_size(argv[next + 1]));
    dlclose(library);
  }
}
#endif
