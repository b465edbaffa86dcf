// Wraps some of the allocation functions, as profilers do, and leaves the others alone.
#include "testing.h"

#include <dlfcn.h>

#ifdef BY_ALIAS
void *__libc_malloc(size_t);
void __libc_free(void *);
#define REAL(name) __libc_##name
#else
#define REAL(name) ((__typeof__(&(name)))dlsym(RTLD_NEXT, #name))
#endif

static int calls;

void *malloc(size_t size) {
  static void *(*real)(size_t);
  if (!real)
    real = REAL(malloc);
  calls++;
  return real(size);
}

void free(void *block) { REAL(free)(block); }

__attribute__((destructor)) static void require_use(void) { REQUIRE(calls > 0); }
