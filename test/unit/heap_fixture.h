// The local back end, started once for the test program.
#pragma once

#include "backend/local/local.h"
#include "bind/find_libc.h"

namespace secheap::test {

inline const backend::Backend &heap() {
  static const backend::Backend started = [] {
    bind::findSharedLibc();
    return backend::local::start();
  }();
  return started;
}

inline char *allocate(size_t size, size_t alignment = 16, bool zeroed = false) {
  return static_cast<char *>(heap().allocate({size, alignment, zeroed}));
}

inline char *reallocate(void *block, size_t size) {
  return static_cast<char *>(heap().reallocate(block, size, {"realloc"}));
}

inline void release(void *block) { heap().release(block, {{"free"}}); }

} // namespace secheap::test
