// Undoes something when a call ends, even if the thread is cancelled in it or a signal handler
// jumps out of it. glibc keeps a list for both, and unlike a destructor that needs no C++ library.
#pragma once

#include "os/libc.h"

#include <pthread.h>

namespace secheap::checks {

// An exception or a switch of coroutines would leave the list pointing at a dead frame, so this may
// stand only around libc's own code. With a null `undo` it does nothing.
class Cleanup {
public:
  Cleanup(void (*undo)(void *), void *object) : isListed(undo && hasList()) {
    entry.__routine = undo;
    entry.__arg = object;
    if (isListed)
      os::libc->services._pthread_cleanup_push(&entry, undo, object);
  }
  ~Cleanup() {
    if (isListed)
      os::libc->services._pthread_cleanup_pop(&entry, 1);
    else if (entry.__routine)
      entry.__routine(entry.__arg);
  }
  Cleanup(const Cleanup &) = delete;
  Cleanup &operator=(const Cleanup &) = delete;

private:
  // Before glibc 2.34 the list is libpthread's. A program without that cannot be cancelled.
  static bool hasList() { return os::libc->services._pthread_cleanup_push != nullptr; }

  _pthread_cleanup_buffer entry;
  bool isListed;
};

} // namespace secheap::checks
