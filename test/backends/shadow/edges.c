// The checks are exact at each end of a block, wherever that lies in the index's granules and
// spans, and stay so when the block is resized.
//
// RUN: %cc %s -o %t
// RUN: %shadowed %t right && %shadowed %t right thread
// RUN: %shadowed %t wrong 2>&1 | FileCheck %s
// RUN: %shadowed %t wrong thread 2>&1 | FileCheck %s
// CHECK-COUNT-64: ERROR: SecHeap: heap-buffer-overflow in {{memset|strlen|snprintf}}
// CHECK-NOT: ERROR

#include "testing.h"

#include <pthread.h>
#include <signal.h>
#include <sys/wait.h>

// Around the largest block of each quick path, and one that covers a whole span.
static const size_t sizes[] = {3, 24, 40, 184, 2030, 2047, 5000, 130000};
static bool wrong;

static char *starting_in_half(size_t size, size_t half) {
  char *block = allocate(size);
  for (size_t gap = 24; (uintptr_t)block % 32 != half; gap += 16) {
    allocate(gap);
    block = allocate(size);
  }
  return block;
}

static void use(char *block, size_t size, int way) {
  char line[8];
  if (way == 0) {
    memset(block + size / 3, 1, size - size / 3 + wrong);
  } else if (way == 1) {
    block = realloc(block, size - 1);
    memset(block + size - 2, 1, 1 + wrong);
  } else {
    memset(block, 'a', size);
    block[size - 1] = wrong ? 'a' : 0;
    REQUIRE(way == 2 ? strlen(block) == size - 1
                     : snprintf(line, sizeof line, "%s", block + size - 2) == 1);
  }
}

static void *run(void *unused) {
  for (size_t index = 0; index < 2 * COUNT_OF(sizes); index++) {
    const size_t size = sizes[index / 2];
    char *block = starting_in_half(size, index % 2 * 16);
    allocate(size);
    for (int way = 0, status = 0; way < 4; way++) {
      const pid_t child = fork();
      if (child == 0) {
        use(block, size, way);
        _exit(0);
      }
      REQUIRE(waitpid(child, &status, 0) == child);
      REQUIRE(wrong ? WTERMSIG(status) == SIGABRT : status == 0);
    }
  }
  return unused;
}

int main(int argc, char **argv) {
  wrong = is_wrong(argv);
  pthread_t thread;
  if (argc == 2)
    run(NULL);
  else
    REQUIRE(pthread_create(&thread, NULL, run, NULL) == 0 && pthread_join(thread, NULL) == 0);
}
