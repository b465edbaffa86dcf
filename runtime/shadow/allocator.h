// Finds the malloc that the program would have had.
#pragma once

#include "shadow/shadow.h"

namespace secheap::shadow {

struct Allocator {
  void *(*malloc)(size_t);
  void *(*calloc)(size_t, size_t);
  void *(*realloc)(void *, size_t);
  int (*alignInto)(void **, size_t, size_t);
  void (*free)(void *);
  size_t (*usableSize)(void *);
  Tuning tuning;
  const char *name;
  os::Module module;
};

// Whether a module's malloc is another copy of the runtime, or a wrapper: whatever malloc that
// looks for next, it finds ours.
bool leadsBackHere(const os::Module &module);

// False if there is none, or it lacks a basic function.
bool findAllocator(Allocator &found);

// Whether another module can make, free or resize that allocator's blocks unseen.
bool isBypassed(const Allocator &allocator);

// Whether anything but libc may move the program break.
bool isBreakShared();

} // namespace secheap::shadow
