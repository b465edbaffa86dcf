// A program may protect its blocks' pages, and handle the faults on a stack from the heap.
// RUN: %each_way

#include "../Inputs/correct.h"

#include <signal.h>

static char *watched;
static size_t watched_size;
static volatile sig_atomic_t faults;

static void unprotect(int number, siginfo_t *info, void *context) {
  REQUIRE((uintptr_t)info->si_addr - (uintptr_t)watched < watched_size);
  REQUIRE(mprotect(watched, watched_size, PROT_READ | PROT_WRITE) == 0);
  faults++;
}

int main(void) {
  REQUIRE(sigaltstack(&(stack_t){.ss_sp = allocate(64 * KIB), .ss_size = 64 * KIB}, NULL) == 0);
  struct sigaction action = {.sa_sigaction = unprotect, .sa_flags = SA_SIGINFO | SA_ONSTACK};
  REQUIRE(sigaction(SIGSEGV, &action, NULL) == 0);
  for (size_t size = page_size(); size <= 4 * MIB; size *= 2) {
    watched = valloc(size);
    watched_size = size;
    faults = 0;
    REQUIRE(watched && mprotect(watched, size, PROT_NONE) == 0);
    free_chain(filled_chain(size, 4 * MIB));
    malloc_trim(0);
    memset(OPAQUE(watched), 1, size);
    REQUIRE(OPAQUE(watched) && faults == 1);
    // Advice on a part splits the block's mapping, which mremap then refuses to move whole.
    REQUIRE(madvise(watched, page_size(), MADV_DONTDUMP) == 0);
    char *grown = realloc(watched, size * 3);
    REQUIRE(grown);
    memset(grown + size, 1, size * 2);
    check_and_free(grown, 1, size * 3);
  }
}
