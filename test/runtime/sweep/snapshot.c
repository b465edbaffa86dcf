// A large process is scanned in a snapshot, which the program does not see. That misses no pointer,
// even in memory that a child does not get, and a block is still reused once its pointer is gone.
//
// RUN: %cc -O1 %s -o %t
// DEFINE: %{run} = %preload SECHEAP_OPTIONS=sweep=1:stats=1 %t
// RUN: %{run} plain 2>&1 | FileCheck %s -DFAILED=0
// RUN: %{run} no-child 2>&1 | FileCheck %s -DFAILED=0
// RUN: %{run} unforked 2>&1 | FileCheck %s -DFAILED=1
// RUN: %{run} wiped 2>&1 | FileCheck %s -DFAILED=1
// CHECK: sweeps: {{[1-9][0-9]*}} done, [[FAILED]] failed

#include "bare_fork.h"
#include "sandbox.h"

#include <malloc.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>

enum { SIZE = 128, BALLAST = 80 << 20, COPIES = 100 };

static volatile uintptr_t hidden[4][COPIES]; // The blocks' addresses, negated.

static void *mapped(size_t bytes, int sharing) {
  void *pages = mmap(NULL, bytes, PROT_READ | PROT_WRITE, sharing | MAP_ANONYMOUS, -1, 0);
  REQUIRE(pages != MAP_FAILED);
  return pages;
}

// Returns a bit for each place of whose blocks one has come back.
static unsigned churn(void) {
  unsigned found = 0;
  for (int round = 0; round < 60000; round++) {
    void *block = allocate(SIZE);
    for (size_t i = 0; i < (size_t)4 * COPIES; i++)
      found |= (hidden[i / COPIES][i % COPIES] == -(uintptr_t)block) << i / COPIES;
    free(block);
    if (round % 20000 == 0)
      malloc_trim(0);
  }
  return found;
}

int main(int argc, char **argv) {
  const char mode = argv[1][0];
  void **ballast = memset(mapped(BALLAST, MAP_PRIVATE), 1, BALLAST);
  if (mode == 'u' || mode == 'w')
    REQUIRE(madvise((void *)ballast, BALLAST, mode == 'u' ? MADV_DONTFORK : MADV_WIPEONFORK) == 0);
  if (mode == 'n')
    forbid(SYS_clone);
  static void *globals[COPIES];
  void *volatile *places[] = {ballast, globals, mapped((size_t)4 * MIB, MAP_SHARED),
                              (void **)allocate(sizeof globals)};
  for (size_t i = 0; i < (size_t)4 * COPIES; i++) {
    void *block = places[i / COPIES][i % COPIES] = allocate(SIZE);
    hidden[i / COPIES][i % COPIES] = -(uintptr_t)block;
  }
  for (size_t i = 0; i < (size_t)4 * COPIES; i++)
    free(places[i / COPIES][i % COPIES]);
  REQUIRE(churn() == 0);
  for (size_t i = 0; i < (size_t)4 * COPIES; i++)
    places[i / COPIES][i % COPIES] = NULL;
  unsigned found = 0;
  for (int tries = 0; (found |= churn()) != 0xf; tries++)
    REQUIRE(tries < 5);

  struct rusage children;
  REQUIRE(getrusage(RUSAGE_CHILDREN, &children) == 0 && (children.ru_maxrss != 0) == (mode != 'n'));
  // Some snapshot is now being scanned, or waits to be collected.
  for (int round = 0; round < 2000; round++) {
    free(allocate(100000));
    REQUIRE(waitpid(-1, NULL, WNOHANG) < 0 && errno == ECHILD);
    const pid_t child = mode == 'p' && round % 200 == 0 ? _Fork() : -1;
    for (int turn = 0; child == 0; turn++) // It has no part in its parent's sweep.
      turn < 1000 ? free(allocate(100000)) : _exit(0);
    int status = 0;
    REQUIRE(child < 0 || (waitpid(child, &status, 0) == child && status == 0));
  }
}
