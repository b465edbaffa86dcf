// The heap, started once for the test program.
#pragma once

#include "bind/find_libc.h"
#include "defences/defences.h"

namespace secheap::test {

inline const heap::Allocator &heap() {
  static const heap::Allocator started = [] {
    bind::findFunctions(os::LibcSymbols(bind::findSharedLibc()));
    map::start();
    return defences::start();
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
