// The runtime's only `catch`, and its only file that is built with exceptions.
#include "entry/new.h"

// Weak, so that a C program links. The caller makes sure that they are there.
asm(".weak __gxx_personality_v0, __cxa_begin_catch, __cxa_end_catch");

namespace secheap::entry {

void *callOrNull(void *(*function)(size_t, size_t), size_t size, size_t alignment) {
  try {
    return function(size, alignment);
  } catch (...) {
    return nullptr;
  }
}

} // namespace secheap::entry
