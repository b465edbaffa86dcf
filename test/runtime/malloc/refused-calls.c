// When the kernel refuses a system call, malloc gives NULL with ENOMEM, or goes on with weaker
// guards, which stats=1 shows.
// qemu-user has no seccomp.
// UNSUPPORTED: emulator
// RUN: %cc %s -o %t
// RUN: %preload SECHEAP_OPTIONS=stats=1 %t none 2>&1 | FileCheck %s --check-prefixes=SERVED,WHOLE
// RUN: %preload %t mmap | FileCheck %s --check-prefix=REFUSED
// RUN: %preload %t munmap | FileCheck %s --check-prefix=SERVED
// RUN: %preload %t mremap | FileCheck %s --check-prefix=SERVED
// RUN: %preload SECHEAP_OPTIONS=stats=1 %t madvise 2>&1 | FileCheck %s --check-prefixes=SERVED,FENCED
// RUN: %preload SECHEAP_OPTIONS=stats=1:guard_method=mprotect %t mprotect 2>&1 \
// RUN:   | FileCheck %s --check-prefix=MISSING

// SERVED: served all
// REFUSED: refused some
// WHOLE: guards: {{.*}}, 0 missing
// FENCED: guards: {{.*}} by madvise, {{[1-9][0-9]*}} by mprotect
// MISSING: guards: {{.*}}, {{[1-9][0-9]*}} missing

#include "sandbox.h"

int main(int argc, char **argv) {
  static const struct {
    const char *name;
    unsigned number;
  } calls[] = {{"mmap", SYS_mmap},
               {"munmap", SYS_munmap},
               {"mremap", SYS_mremap},
               {"madvise", SYS_madvise},
               {"mprotect", SYS_mprotect}};
  setvbuf(stdout, NULL, _IONBF, 0);
  free(allocate(1));
  for (size_t i = 0; i < COUNT_OF(calls); i++)
    if (strcmp(argv[1], calls[i].name) == 0)
      forbid(calls[i].number);

  bool refused = false;
  for (int round = 0; round < 2; round++) {
    char *block = allocate(1);
    size_t size = 1;
    block[0] = 'a';
    for (size_t wanted = 2; wanted < 4 * MIB; wanted *= 2) {
      errno = 0;
      char *grown = realloc(block, wanted);
      REQUIRE(grown || errno == ENOMEM);
      refused |= !grown;
      block = grown ? grown : block;
      REQUIRE(all_bytes_are(block, 'a', size));
      size = grown ? wanted : size;
      store_bytes(block, 'a', size);
    }
    errno = 0;
    free(block);
    REQUIRE(errno == 0);
  }
  puts(refused ? "refused some" : "served all");
}
