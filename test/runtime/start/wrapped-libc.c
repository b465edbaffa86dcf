// The runtime starts beside a layer that wraps what it needs of libc, and whose wrappers allocate.
// RUN: %cc -rdynamic %s -o %t && %preload %t right
// RUN: %aborts %preload %t wrong 2>&1 | FileCheck %s
// CHECK: ERROR: SecHeap: heap-buffer-overflow in strcpy

#include "testing.h"

#include <dlfcn.h>

static int calls;

// None of these takes more than two words.
#define WRAP(name)                                                                                 \
  long wrap_##name(long first, long second) __asm__(#name);                                        \
  long wrap_##name(long first, long second) {                                                      \
    calls++;                                                                                       \
    free(strdup(#name));                                                                           \
    return ((long (*)(long, long))dlsym(RTLD_NEXT, #name))(first, second);                         \
  }

WRAP(dl_iterate_phdr)
WRAP(getauxval)
WRAP(pthread_key_create)
WRAP(pthread_setspecific)

int main(int argc, char **argv) {
  for (int round = 0; round < 1000; round++)
    free(allocate(8));
  REQUIRE(calls == 0);
  strcpy(allocate(is_wrong(argv) ? 4 : 5), OPAQUE("four"));
}
