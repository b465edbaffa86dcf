// Finds the malloc that the program would have had.
#pragma once

#include "shadow/shadow.h"

namespace secheap::shadow {

struct NextAllocator {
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

// The first module behind the runtime that has a malloc of its own, or else libc.
os::Module nextMallocModule(bool (*isPassedOver)(const os::Module &) = nullptr);

// False if there is none, or it lacks a basic function.
bool findAllocator(NextAllocator &found);

// Whether another module can make, free or resize that allocator's blocks unseen.
bool isBypassed(const NextAllocator &allocator);

// Whether glibc's malloc, which has been called, may pass calls on to __malloc_hook and its kin. A
// hook calls malloc again, and one block would be seen twice. glibc 2.34 has dropped the hooks.
bool isHooked(const NextAllocator &allocator);

// Whether anything but libc may move the program break.
bool isBreakShared();

} // namespace secheap::shadow
