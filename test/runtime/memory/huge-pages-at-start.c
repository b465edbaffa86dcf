// With transparent huge pages set to "always", an empty program takes none. Advice on the zeroed
// data of every module, before any constructor runs, stands in for that setting.
// REQUIRES: huge-pages-on-request
// RUN: %cc %s -o %t
// Whether a huge page fits depends on where the runtime is loaded.
// RUN: sh -c 'for run in 1 2 3 4 5 6 7 8 9 10 11 12; do "$@" || exit; done' - %preload %t

#include "blocks.h"
#include "footprint.h"

#include <link.h>

static int advise(struct dl_phdr_info *module, size_t size, void *unused) {
  for (const ElfW(Phdr) *each = module->dlpi_phdr; each < module->dlpi_phdr + module->dlpi_phnum;
       each++) {
    const uintptr_t start = module->dlpi_addr + each->p_vaddr, end = start + each->p_memsz;
    const uintptr_t zeroes = (start + each->p_filesz + page_size() - 1) & -page_size();
    if (each->p_type == PT_LOAD && zeroes < end)
      madvise((void *)zeroes, end - zeroes, MADV_HUGEPAGE);
  }
  return 0;
}

static void advise_all(void) { dl_iterate_phdr(advise, NULL); }
__attribute__((section(".preinit_array"), used)) static void (*first)(void) = advise_all;

int main(void) {
  free(filled(100, 1));
  REQUIRE_AT_MOST(proc_number("/proc/self/smaps_rollup", "AnonHugePages:"), 0);
}
