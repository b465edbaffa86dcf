// A report names a plugin's frames while the thread that holds the loader's lock is halted, and in
// a child to which that thread has not come along.
// RUN: %cc -DPLUGIN -shared -fPIC %s -o %t.so && %cc %s -o %t
// RUN: %preload %t right %t.so
// RUN: %aborts %preload PATH=/nonexistent %t wrong %t.so 2>&1 | FileCheck %s
// CHECK-COUNT-2: in overflow_in_plugin

#include "testing.h"

#ifdef PLUGIN

// NOLINTNEXTLINE(misc-use-internal-linkage)
void overflow_in_plugin(size_t bytes) { free(memset(allocate(8), 0, bytes)); }

#else

#include <dlfcn.h>
#include <link.h>
#include <pthread.h>
#include <semaphore.h>
#include <sys/wait.h>

static sem_t is_held;

static int stay(struct dl_phdr_info *module, size_t size, void *unused) {
  sem_post(&is_held);
  for (;;)
    pause();
}

static void *hold_lock(void *unused) {
  dl_iterate_phdr(stay, NULL);
  return NULL;
}

int main(int argc, char **argv) {
  void (*const overflow)(size_t) = dlsym(dlopen(argv[2], RTLD_NOW), "overflow_in_plugin");
  const size_t bytes = 8 + is_wrong(argv);
  pthread_t thread;
  REQUIRE(overflow && sem_init(&is_held, 0, 0) == 0);
  REQUIRE(pthread_create(&thread, NULL, hold_lock, NULL) == 0 && sem_wait(&is_held) == 0);
  const pid_t child = fork();
  REQUIRE(child == 0 || waitpid(child, NULL, 0) == child);
  overflow(bytes);
  _exit(0);
}

#endif
