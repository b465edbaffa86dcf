// Each level finds damage to one more of glibc's records, in the first thread and in another.
//
// RUN: %cc %s -o %t
// DEFINE: %{case} =
// DEFINE: %{level} =
// DEFINE: %{found} = %shadowed:shadow_level=%{level} %t right %{case} && \
// DEFINE:   %aborts %shadowed:shadow_level=%{level} %t wrong %{case} 2>&1 \
// DEFINE:     | FileCheck %s --check-prefixes=CHECK,%{case} && \
// DEFINE:   %aborts %shadowed:shadow_level=%{level} %t wrong %{case} thread 2>&1 \
// DEFINE:     | FileCheck %s --check-prefixes=CHECK,%{case}
// CHECK: ERROR: SecHeap: metadata-corruption
//
// REDEFINE: %{level} = 1
// REDEFINE: %{case} = SIZE
// RUN: %{found}
// SIZE: the header of a live chunk has changed
// REDEFINE: %{case} = MAPPED
// RUN: %{found}
// MAPPED: the header of a live chunk has changed
// REDEFINE: %{case} = BIT
// RUN: %{found}
// BIT: the next chunk's header says that a live chunk is free
// REDEFINE: %{case} = OVERLAP
// RUN: %{found}
// OVERLAP: the allocator returned memory that overlaps this live block
//
// REDEFINE: %{level} = 2
// REDEFINE: %{case} = TOP
// RUN: %{found} && %shadowed:shadow_level=1 %t wrong TOP
// TOP: the top chunk does not end where its heap does
//
// REDEFINE: %{level} = 3
// REDEFINE: %{case} = WILD
// RUN: %{found}
// WILD: a link in a bin leads out of its arena
// REDEFINE: %{case} = DEEP
// RUN: %{found} && %shadowed:shadow_level=2 %t wrong DEEP
// DEEP: the size of a free chunk does not match its footer
//
// REDEFINE: %{level} = 4
// REDEFINE: %{case} = CACHE
// RUN: %{found} && %shadowed:shadow_level=3 %t wrong CACHE
// CACHE: a link in the tcache has changed

#include "testing.h"

#include <pthread.h>

enum { SMALL = 40, UNCACHED = 3000 }; // The second fills its chunk, so the next header follows.

static bool wrong;

static void change(char *block, int word, uintptr_t by) {
  if (wrong)
    ((volatile uintptr_t *)OPAQUE(block))[word] ^= by;
}

static char *with_neighbour(size_t size) {
  char *block = allocate(size);
  allocate(size);
  return block;
}

// NOLINTBEGIN(clang-analyzer-*): the damage under test.
static void damage_header(const char *what) {
  char *block = with_neighbour(what[0] == 'M' ? 40 * MIB : UNCACHED);
  if (what[0] == 'B')
    change(block + UNCACHED, 0, 1);
  else
    change(block, -1, what[0] == 'M' ? page_size() : 32);
  free(block);
}

static void damage_cache(const char *what) {
  char *live = allocate(SMALL);
  char *freed[] = {allocate(SMALL), allocate(SMALL)};
  free(OPAQUE(freed[0]));
  free(OPAQUE(freed[1]));
  change(freed[1], 0, (uintptr_t)freed[0] ^ (uintptr_t)live);
  allocate(SMALL);
  if (what[0] == 'O')
    allocate(SMALL);
}

static void damage_bin(const char *what) {
  char *blocks[40];
  for (size_t i = 0; i < COUNT_OF(blocks); i++)
    blocks[i] = with_neighbour(UNCACHED);
  for (size_t i = 1; i < COUNT_OF(blocks); i++)
    free(OPAQUE(blocks[i]));
  if (what[0] == 'W')
    change(blocks[1], 1, (uintptr_t)1 << 40);
  else
    change(blocks[20], -1, 64);
  what[0] == 'W' ? (void)allocate(UNCACHED) : free(blocks[0]);
}

static void *run(void *argument) {
  const char *what = argument;
  if (strchr("SMB", what[0])) {
    damage_header(what);
  } else if (strchr("OC", what[0])) {
    damage_cache(what);
  } else if (strchr("WD", what[0])) {
    damage_bin(what);
  } else {
    // The top chunk follows, and its size stays plausible.
    char *last = allocate(50008);
    if (wrong)
      *(volatile size_t *)(last + 50008) -= 64;
    allocate(UNCACHED);
  }
  _exit(0);
}
// NOLINTEND(clang-analyzer-*)

int main(int argc, char **argv) {
  wrong = is_wrong(argv);
  pthread_t thread;
  if (argc == 3)
    run(argv[2]);
  REQUIRE(pthread_create(&thread, NULL, run, argv[2]) == 0);
  pthread_join(thread, NULL);
}
