// Prints whose allocator and whose memcpy it has. It makes no mistake.
#include "testing.h"

#include <dlfcn.h>
#include <link.h>
#include <malloc.h>

#ifdef DEFAULTS
const char *__secheap_default_options(void) { return DEFAULTS; }
#endif

int main(void) {
  char *block = allocate(1);
  const struct link_map *libc = dlopen("libc.so.6", RTLD_LAZY);
  const uintptr_t copy = (uintptr_t)dlsym(RTLD_DEFAULT, "memcpy");
  printf("heap: %s\n", malloc_usable_size(block) == 1 ? "SecHeap" : "other");
  printf("memcpy: %s\n", copy > libc->l_addr && copy < (uintptr_t)libc->l_ld ? "libc" : "checked");
  free(realloc(block, 100));
}
