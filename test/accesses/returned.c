// RUN: %cc_all -O2 %s -o %t && %t right
// RUN: %aborts %t wrong array 2>&1 | FileCheck %s -DBY='a store'
// RUN: %aborts %t wrong variable 2>&1 | FileCheck %s -DBY='a store'
// RUN: %aborts %t wrong thread 2>&1 | FileCheck %s -DBY='a store'
// RUN: %cc_calls -O0 %s -o %t && %t right
// RUN: %aborts %t wrong libc 2>&1 | FileCheck %s -DBY=memset
//
// The runtime's own frames lie where others have returned, and its calls of libc are not mistaken.
// RUN: %aborts %t wrong twice 2>&1 | grep double-free
//
// CHECK: ERROR: SecHeap: stack-use-after-return in [[BY]]
// CHECK-NEXT: in the frame of a function that has returned

#include "testing.h"

#include <pthread.h>

__attribute__((noinline)) static char *pick(char *callers, bool own) {
  char local[64];
  return OPAQUE(own ? local : callers); // NOLINT(*StackAddressEscape)
}

__attribute__((noinline)) static char *pick_variable(char *callers, bool own) {
  char local[OPAQUE(64)];
  return OPAQUE(own ? local : callers); // NOLINT(*StackAddressEscape)
}

__attribute__((noinline)) static void return_from_deep(void) {
  char wide[64 * KIB];
  OPAQUE(wide);
}

static void *pick_in_thread(void *argv) {
  char buffer[64];
  *(volatile char *)pick(buffer, is_wrong_in(argv, "thread")) = 1;
  return NULL;
}

int main(int argc, char **argv) {
  char buffer[64];
  *(volatile char *)pick(buffer, is_wrong_in(argv, "array")) = 1;
  *(volatile char *)pick_variable(buffer, is_wrong_in(argv, "variable")) = 1;
  const size_t size = OPAQUE(sizeof buffer);
  memset(pick(buffer, is_wrong_in(argv, "libc")), 0, size);
  char *block = allocate(1);
  free(OPAQUE(block));
  return_from_deep();
  if (is_wrong_in(argv, "twice"))
    free(block);
  pthread_t thread;
  REQUIRE(pthread_create(&thread, NULL, pick_in_thread, (void *)argv) == 0);
  REQUIRE(pthread_join(thread, NULL) == 0);
}
