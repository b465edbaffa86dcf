// The heap's locks are taken after every fork handler, even one that was registered before the
// first allocation and takes a lock under which another thread allocates.
// RUN: %each_way

#include "../Inputs/correct.h"

#include <stdatomic.h>

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static atomic_bool is_held, is_forking;

static void lock(void) {
  is_forking = true;
  pthread_mutex_lock(&mutex);
}
static void unlock(void) { pthread_mutex_unlock(&mutex); }

static void register_handlers(void) { REQUIRE(pthread_atfork(lock, unlock, unlock) == 0); }
__attribute__((section(".preinit_array"),
               used)) static void (*const hook)(void) = register_handlers;

static void *allocate_under_lock(void *unused) {
  pthread_mutex_lock(&mutex);
  is_held = true;
  while (!is_forking)
    sched_yield();
  use_heap();
  unlock();
  return NULL;
}

int main(void) {
  alarm(60); // Ends a deadlock.
  const pthread_t thread = start_thread(allocate_under_lock, NULL);
  while (!is_held)
    sched_yield();
  in_child(use_heap);
  join_thread(thread);
}
