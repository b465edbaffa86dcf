// The C allocation functions that are defined by others. They call those by their public names, as
// glibc's do, since a program may have replaced only the basic ones.
#include "entry/allocate.h"
#include "entry/malloc.h"

// NOLINTBEGIN(misc-use-internal-linkage): os/libc_functions.def names them.
extern "C" {

void *realloc(void *block, size_t size);
void free(void *block);

void *secheap_own_reallocarray(void *block, size_t count, size_t size) {
  return realloc(block, secheap::saturatingMultiply(count, size));
}

void secheap_own_free_sized(void *block, size_t size) {
  using namespace secheap::entry;
  if (process->ownsMalloc)
    return release(block, {"free_sized"}, size);
  free(block);
}

void secheap_own_free_aligned_sized(void *block, size_t, size_t size) {
  secheap_own_free_sized(block, size);
}

} // extern "C"
// NOLINTEND(misc-use-internal-linkage)

SECHEAP_EXPORT_AS(reallocarray, secheap_own_reallocarray)
SECHEAP_EXPORT_AS(free_sized, secheap_own_free_sized)
SECHEAP_EXPORT_AS(free_aligned_sized, secheap_own_free_aligned_sized)
