// Undoes something when a call ends, even if the thread is cancelled in it or a signal handler
// jumps out of it. glibc keeps a list for both, and unlike a destructor that needs no C++ library.
#pragma once

#include <pthread.h>

// NOLINTBEGIN(*-reserved-identifier, *-identifier-naming): glibc exports these without a header.
extern "C" void _pthread_cleanup_push(_pthread_cleanup_buffer *, void (*)(void *), void *);
extern "C" void _pthread_cleanup_pop(_pthread_cleanup_buffer *, int runs);
// NOLINTEND(*-reserved-identifier, *-identifier-naming)

namespace secheap::checks {

// An exception or a switch of coroutines would leave the list pointing at a dead frame, so this may
// stand only around libc's own code. With a null `undo` it does nothing.
class Cleanup {
public:
  Cleanup(void (*undo)(void *), void *object) : isListed(undo != nullptr) {
    if (isListed)
      _pthread_cleanup_push(&entry, undo, object);
  }
  ~Cleanup() {
    if (isListed)
      _pthread_cleanup_pop(&entry, 1);
  }
  Cleanup(const Cleanup &) = delete;
  Cleanup &operator=(const Cleanup &) = delete;

private:
  _pthread_cleanup_buffer entry;
  bool isListed;
};

} // namespace secheap::checks
