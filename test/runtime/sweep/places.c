// A block stays held for as long as a pointer into it remains, wherever that is, and is reused once
// the pointer is gone. An argument sets the number of allocations for each place.
//
// RUN: %cc -O1 %s -o %t && %preload SECHEAP_OPTIONS=sweep=1 %t 300000
// RUN: %preload SECHEAP_OPTIONS=sweep=1:profile=strict:pool_kib=256 %t 150000
// RUN: %preload SECHEAP_OPTIONS=sweep=1:backend=server %t 150000
// RUN: %preload SECHEAP_OPTIONS=sweep=1 %t 150000 old-kernel
// RUN: not %preload %t 300000 2>&1 | FileCheck %s
// CHECK: failed: !comes_back(rounds)

#include "sandbox.h"

#include <pthread.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/resource.h>

// A class that shares another's pool at first would never come back to those slots.
enum { SIZE = 128 };

static size_t rounds;
static bool was_wiped;
static volatile uintptr_t hidden; // The block's address, negated.
static pthread_barrier_t barrier;

static bool comes_back(size_t most) {
  for (size_t round = 0; round < most; round++) {
    char *block = allocate(SIZE);
    const bool is_it = OPAQUE(-(uintptr_t)block) == hidden;
    was_wiped = is_it && all_bytes_are(block, 0, SIZE - 8);
    free(memset(block, 1, SIZE));
    if (is_it)
      return true;
  }
  return false;
}

// Calls leave copies of their arguments on the stack and in registers.
__attribute__((noinline)) static void scrub(void) {
  char below[8192];
  store_bytes(below, 0, sizeof below);
  for (int i = 0; i < 100; i++)
    free(allocate(1));
}

__attribute__((noinline)) static void make_block(void) { hidden = -(uintptr_t)allocate(SIZE); }
__attribute__((noinline)) static void free_block(void) { free((void *)-hidden); }

__attribute__((noinline)) static void point(volatile uintptr_t *place, size_t offset) {
  *place = offset - hidden;
}

static void require_held(void) {
  free_block();
  scrub();
  REQUIRE(!comes_back(rounds));
}

static bool is_held_and_then_reused(volatile uintptr_t *place, size_t offset) {
  make_block();
  point(place, offset);
  require_held();
  *place = 0;
  scrub();
  return comes_back(3000000);
}

// The heap need not come back to any one slot: about once in a hundred times its slab is laid out
// anew, and the slot becomes a spare or is not wanted.
static void keep_at(volatile uintptr_t *place, size_t offset) {
  for (int tries = 1; !is_held_and_then_reused(place, offset); tries++)
    REQUIRE(tries < 5);
  REQUIRE(was_wiped);
}

static __thread uintptr_t thread_local_place;

static void *keep_in_thread(void *where) {
  sigset_t all;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, NULL);
  volatile uintptr_t on_stack = where == &barrier ? -hidden : 0;
  thread_local_place = where == &rounds ? -hidden : 0;
  // A register that calls keep.
#if defined(__x86_64__)
  register uintptr_t in_register asm("r14") = where ? 0 : -hidden;
#else
  register uintptr_t in_register asm("x27") = where ? 0 : -hidden;
#endif
  asm volatile("" : "+r"(in_register));
  pthread_barrier_wait(&barrier);
  pthread_barrier_wait(&barrier);
  asm volatile("" : : "r"(in_register), "r"(on_stack));
  return NULL;
}

static void keep_elsewhere(void *where) {
  make_block();
  pthread_t thread;
  REQUIRE(pthread_create(&thread, NULL, keep_in_thread, where) == 0);
  pthread_barrier_wait(&barrier);
  require_held();
  pthread_barrier_wait(&barrier);
  pthread_join(thread, NULL);
}

static volatile uintptr_t *mapped(int sharing) {
  char *pages =
      mmap(NULL, (size_t)64 * MIB, PROT_READ | PROT_WRITE, sharing | MAP_ANONYMOUS, -1, 0);
  REQUIRE(pages != MAP_FAILED);
  return (uintptr_t *)(pages + (size_t)33 * MIB);
}

int main(int argc, char **argv) {
  rounds = to_size(argv[1]);
  if (argc == 3)
    forbid(SYS_ioctl);
  static uintptr_t global;
  uintptr_t local = 0;
  keep_at(&global, 0);
  keep_at(&global, SIZE / 2);
  keep_at(&global, SIZE);
  keep_at(&local, 0);
  keep_at(&thread_local_place, 0);
  keep_at((uintptr_t *)allocate(24) + 2, 0);
  keep_at((uintptr_t *)allocate((size_t)4 * MIB) + 100000, 0);
  keep_at(mapped(MAP_PRIVATE), 0);
  keep_at(mapped(MAP_SHARED), 0);

  pthread_barrier_init(&barrier, NULL, 2);
  keep_elsewhere(&barrier);
  keep_elsewhere(&rounds);
  keep_elsewhere(NULL);

  struct rusage used;
  REQUIRE(getrusage(RUSAGE_SELF, &used) == 0 && used.ru_maxrss < 64L * KIB);
}
