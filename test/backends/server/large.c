// malloc does not wait for the server's word on a large block, and still never lays one over a live
// block. The damage here is to the heap's list of freed mappings.
//
// RUN: %cc %s -o %t && %served %t right 300000 && %served %t right 100
// RUN: %aborts %served %t wrong 300000 2>&1 | FileCheck %s
// RUN: %aborts %served %t wrong 100 2>&1 | FileCheck %s
// CHECK: ERROR: SecHeap: metadata-corruption in malloc
// CHECK-NEXT: the heap server was offered memory that it has on record already

#include "testing.h"

#include <link.h>

enum { SIZE = 200000, CHUNK = 64 * KIB, RECENT = 4 };

static uintptr_t freed, live;

static uintptr_t chunk_of(const void *block) { return (uintptr_t)block / CHUNK * CHUNK; }

// The settings that start-up has sealed never hold such an address.
static int replace_in(struct dl_phdr_info *module, size_t size, void *unused) {
  for (size_t i = 0; strstr(module->dlpi_name, "libsecheap") && i < module->dlpi_phnum; i++) {
    const Elf64_Phdr *header = &module->dlpi_phdr[i];
    if (header->p_type != PT_LOAD || !(header->p_flags & PF_W))
      continue;
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    uintptr_t *words = (uintptr_t *)((module->dlpi_addr + header->p_vaddr) / 8 * 8);
    for (size_t at = 0; at < header->p_memsz / 8; at++)
      if (words[at] == freed)
        words[at] = live;
  }
  return 0;
}

// A size that is churned soon goes round a few mappings. Returns the last to be freed.
static uintptr_t churn_until_reused(void) {
  uintptr_t recent[RECENT] = {};
  for (size_t round = 0, reuses = 0;; round++) {
    char *block = allocate(SIZE);
    const uintptr_t chunk = chunk_of(block);
    free(block);
    bool is_reused = false;
    for (size_t i = 0; i < RECENT; i++)
      is_reused |= recent[i] == chunk;
    recent[round % RECENT] = chunk;
    reuses = is_reused ? reuses + 1 : 0;
    if (reuses == 100)
      return chunk;
  }
}

int main(int argc, char **argv) {
  live = chunk_of(allocate(to_size(argv[2])));
  // The mapping may have gone by the time that the damage is done.
  for (int attempt = 0; attempt < (is_wrong(argv) ? 100 : 1); attempt++) {
    freed = churn_until_reused();
    if (is_wrong(argv))
      dl_iterate_phdr(replace_in, NULL);
    for (int round = 0; round < 100; round++) {
      char *block = allocate(SIZE);
      REQUIRE(chunk_of(block) != live);
      free(block);
    }
  }
}
