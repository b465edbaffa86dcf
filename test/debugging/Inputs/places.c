// Makes an address of each kind, and stops. The array is exported, since the tests strip this.
#include "testing.h"

#include <secheap.h>
#include <signal.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

enum { kBlocks = 20000, kLarge = 1 << 20 };

char *places[16];
char *texts[kBlocks];

static char *guard_after(char *at) {
  char byte;
  for (;; at += 4096 - (uintptr_t)at % 4096)
    if (syscall(SYS_process_vm_readv, getpid(), &(struct iovec){&byte, 1}, 1L,
                &(struct iovec){at, 1}, 1L, 0L) != 1)
      return at;
}

int main(void) {
  for (int index = 0; index < kBlocks; index++)
    snprintf(texts[index] = allocate(100), 100, "text %d", index);
  char *small = allocate(20), *large = allocate(kLarge), *pool = allocate(3000);
  char *freed = allocate(40), *freed_large = allocate(3 * kLarge);
  secheap_pool_reserve(pool, 3000);
  char **next = places;
  *next++ = small + 5;
  *next++ = small + 21;
  *next++ = large + kLarge - 1;
  *next++ = large + kLarge + 8;
  *next++ = large - 3;
  *next++ = freed + 1;
  *next++ = freed_large + 70000;
  *next++ = guard_after(texts[0]);
  *next++ = pool + 7;
  *next++ = (char *)&small;
  *next++ = (char *)-1;
  free(freed);
  free(freed_large);
  raise(SIGTRAP);
}
