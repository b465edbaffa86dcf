// What every back end owes: the same blocks, and the same verdicts on the same mistakes.
//
// RUN: %cc -O1 %s -o %t
// DEFINE: %{options} =
// DEFINE: %{run} = %preload PATH=/nonexistent SECHEAP_OPTIONS=%{options} %t
// DEFINE: %{contract} = %{run} right && \
// DEFINE:   %{run} wrong double 2>&1 | FileCheck %s --check-prefix=DOUBLE && \
// DEFINE:   %{run} wrong invalid 2>&1 | FileCheck %s --check-prefix=INVALID && \
// DEFINE:   %{run} wrong overflow 2>&1 | FileCheck %s --check-prefix=OVERFLOW && \
// DEFINE:   %{run} wrong freed 2>&1 | FileCheck %s --check-prefix=FREED
//
// REDEFINE: %{options} = backend=local
// RUN: %{contract}
// qemu-user cannot start a child that shares memory, as the server's launch needs.
// REDEFINE: %{options} = backend=server
// RUN: %if !emulator %{ %{contract} %}
// REDEFINE: %{options} = backend=server:profile=strict
// RUN: %if !emulator %{ %{contract} %}
// REDEFINE: %{options} = backend=shadow:shadow_level=1
// RUN: %{contract}
// REDEFINE: %{options} = backend=shadow:shadow_level=2
// RUN: %{contract}
// REDEFINE: %{options} = backend=shadow:shadow_level=3
// RUN: %{contract}
// REDEFINE: %{options} = backend=shadow:shadow_level=4
// RUN: %{contract}
//
// DOUBLE-COUNT-8: ERROR: SecHeap: double-free
// INVALID-COUNT-12: ERROR: SecHeap: invalid-free
// OVERFLOW-COUNT-8: ERROR: SecHeap: heap-buffer-overflow in memcpy
// FREED-COUNT-3: ERROR: SecHeap: heap-use-after-free in memcpy

#include "testing.h"

#include <malloc.h>
#include <pthread.h>
#include <secheap.h>
#include <signal.h>
#include <sys/wait.h>

#pragma weak secheap_range
#pragma weak secheap_base

enum { THREADS = 4, PLACES = 512, STEPS = 20000 };
static const size_t sizes[] = {1, 100, 5000, 300000};

static void require_exact(char *block, size_t size) {
  REQUIRE(block && is_aligned(block, size < 16 ? 8 : 16) && malloc_usable_size(block) == size);
  for (size_t offset = 0; offset <= size; offset += offset < 40 ? 1 : size / 7 + 1)
    REQUIRE(secheap_range(block + offset) == (ptrdiff_t)(size - offset) &&
            secheap_base(block + offset) == block);
  REQUIRE(secheap_range(block + size) == 0);
}

static void every_way_to_allocate(void) {
  for (size_t size = 0; size < (size_t)3 * MIB; size += size / 3 + 1) {
    char *block = allocate(size);
    require_exact(block, size);
    memset(block, 'a', size);
    require_exact(block = realloc(block, 2 * size + 1), 2 * size + 1);
    require_exact(block = realloc(block, size / 2 + 1), size / 2 + 1);
    REQUIRE(all_bytes_are(block, 'a', size / 2));
    free(block);
    require_exact(block = calloc(size, 1), size);
    REQUIRE(all_bytes_are(block, 0, size));
    free(block);
    const size_t alignment = (size_t)32 << size % 12;
    require_exact(block = memalign(alignment, size), size);
    REQUIRE(is_aligned(block, alignment));
    free(block);
  }
  char *kept = allocate(10);
  REQUIRE(!malloc(OPAQUE(SIZE_MAX / 2)) && errno == ENOMEM);
  REQUIRE(!realloc(OPAQUE(kept), OPAQUE(SIZE_MAX / 2)) && errno == ENOMEM);
  require_exact(kept, 10);
  errno = EINTR;
  free(kept);
  REQUIRE(errno == EINTR && secheap_range(&kept) == -1);
}

// Threads free each other's blocks, and no block is in two places at once.
static void *trade(void *seed) {
  static char *places[PLACES];
  unsigned state = (unsigned)(uintptr_t)seed;
  for (int step = 0; step < STEPS; step++) {
    const size_t size = step % 1000 == 0 ? 200000 : 1 + rand_r(&state) % 700;
    char *made = memset(allocate(size), (char)size, size);
    char *taken = __atomic_exchange_n(&places[rand_r(&state) % PLACES], made, __ATOMIC_ACQ_REL);
    const size_t had = malloc_usable_size(taken);
    REQUIRE(all_bytes_are(taken, (char)had, had));
    free(taken);
  }
  return NULL;
}

static int status_of(pid_t child) {
  int status = 0;
  REQUIRE(waitpid(child, &status, 0) == child);
  return status;
}

static void threads_and_forks(void) {
  pthread_t threads[THREADS];
  for (size_t i = 0; i < THREADS; i++)
    REQUIRE(pthread_create(&threads[i], NULL, trade, (void *)(i + 1)) == 0);
  for (int i = 0; i < 5; i++) {
    const pid_t child = fork();
    if (child == 0)
      exit(trade(NULL) != NULL);
    REQUIRE(status_of(child) == 0);
  }
  for (size_t i = 0; i < THREADS; i++)
    REQUIRE(pthread_join(threads[i], NULL) == 0);
}

// NOLINTBEGIN(clang-analyzer-*): the mistakes under test.
static void make_mistake(char kind, size_t size, int variant) {
  static char outside[400000];
  char *block = allocate(size);
  if (kind == 'd' || kind == 'f')
    free(OPAQUE(block));
  if (kind == 'd')
    variant == 0 ? free(block) : free(realloc(block, 7));
  else if (kind == 'i')
    free(OPAQUE(variant == 0 ? block + 1 : variant == 1 ? outside + 16 : (char *)&block));
  else if (kind == 'o' && variant == 0)
    memcpy(block, outside, size + 1);
  else
    memcpy(outside, block, size + (kind == 'o'));
}
// NOLINTEND(clang-analyzer-*)

int main(int argc, char **argv) {
  if (!is_wrong(argv)) {
    every_way_to_allocate();
    threads_and_forks();
    return 0;
  }
  const char kind = argv[2][0];
  const int variants = kind == 'i' ? 3 : 1 + (kind != 'f');
  // A freed large block may be unmapped, and then faults.
  for (size_t index = 0; index < COUNT_OF(sizes) - (kind == 'f'); index++) {
    for (int variant = 0; variant < variants; variant++) {
      const pid_t child = fork();
      if (child == 0) {
        make_mistake(kind, sizes[index], variant);
        exit(0);
      }
      REQUIRE(WTERMSIG(status_of(child)) == SIGABRT);
    }
  }
}
