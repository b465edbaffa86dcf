// A write that would reach saved registers is stopped, in every kind of frame.
// RUN: %cc -O2 -fomit-frame-pointer %s -o %t && %gcc -O2 -fno-builtin -pthread -I%source_dir/test/support %s -o %t.gcc
// RUN: %cc -O0 %s %runtime_a -o %t.linked
// DEFINE: %{on} = SECHEAP_OPTIONS=check_stack=1
// DEFINE: %{case} =
// DEFINE: %{check} = %preload %{on} %t right %{case} && %preload %{on} %t.gcc right %{case} && \
// DEFINE:   %aborts %preload %{on} %t wrong %{case} 2>&1 | FileCheck %s && \
// DEFINE:   %aborts %preload %{on} %t.gcc wrong %{case} 2>&1 | FileCheck %s && \
// DEFINE:   %aborts env %{on} %t.linked wrong %{case} 2>&1 | FileCheck %s
// REDEFINE: %{case} = plain
// RUN: %{check}
// RUN: %preload %t wrong plain
// REDEFINE: %{case} = realigned
// RUN: %{check}
// REDEFINE: %{case} = thread
// RUN: %{check}
// REDEFINE: %{case} = handler
// RUN: %{check}
// REDEFINE: %{case} = deep
// RUN: %{check}
// CHECK: ERROR: SecHeap: stack-buffer-overflow in memset

#include "testing.h"

#include <pthread.h>
#include <signal.h>

enum { SIZE = 24, EXCESS = 300 };
static size_t excess;
static char *volatile shared;

__attribute__((noinline)) static void fill(char *buffer) {
  memset(buffer, 'x', SIZE + excess);
  _exit(0);
}

static void handle(int number) { fill(shared); }

__attribute__((noinline)) static void *plain(void *by_signal) {
  char buffer[SIZE];
  shared = buffer;
  if (by_signal)
    raise(SIGUSR1);
  fill(shared);
  shared = NULL;
  return NULL;
}

__attribute__((noinline)) static void realigned(size_t size) {
  _Alignas(64) char aligned[SIZE];
  char variable[size];
  shared = aligned;
  fill(OPAQUE(&variable[0]));
  shared = NULL;
}

__attribute__((noinline)) static void deep(void) {
  char padding[5 * MIB];
  OPAQUE(&padding[0]);
  plain(NULL);
  OPAQUE(&padding[0]);
}

int main(int argc, char **argv) {
  excess = is_wrong(argv) ? EXCESS : 0;
  signal(SIGUSR1, handle);
  if (strcmp(argv[2], "realigned") == 0)
    realigned(OPAQUE(SIZE));
  if (strcmp(argv[2], "deep") == 0)
    deep();
  if (strcmp(argv[2], "thread") == 0) {
    pthread_t thread;
    REQUIRE(pthread_create(&thread, NULL, plain, NULL) == 0);
    pthread_join(thread, NULL);
  }
  plain(strcmp(argv[2], "handler") == 0 ? argv : NULL);
  return 1;
}
