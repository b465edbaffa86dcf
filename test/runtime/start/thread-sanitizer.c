// A sanitizer that inherits the preload keeps its heap: it must see a block end, or it would take
// the next use of the address for a race.
// REQUIRES: compiler, x86_64
// The sanitizers of the host ask sysconf for what only glibc 2.34 knows.
// UNSUPPORTED: split-glibc
// RUN: %clang -fsanitize=thread %s -o %t && %preload %t 2>&1 | count 0
// RUN: %clang -print-file-name=libclang_rt.tsan-x86_64.so | xargs dirname > %t.folder
// RUN: xargs -I{} %clang -fsanitize=thread -shared-libsan -Wl,-rpath,{} %s -o %t < %t.folder
// RUN: %preload %t 2>&1 | count 0
// RUN: %clang -fsanitize=address %s -o %t && %preload ASAN_OPTIONS=detect_leaks=0 %t 2>&1 | count 0

#include "testing.h"

#include <pthread.h>

static void *work(void *unused) {
  for (int round = 0; round < 1000; round++)
    free(strcpy(allocate(8), OPAQUE("text")));
  return NULL;
}

int main(void) {
  pthread_t thread;
  REQUIRE(pthread_create(&thread, NULL, work, NULL) == 0);
  work(NULL);
  REQUIRE(pthread_join(thread, NULL) == 0);
}
