// For a runtime with no heap of its own, as when a plain program opens an instrumented plugin, or
// when another copy came first. Calls that still arrive here go on to the allocator in use.
#pragma once

#include "heap/heap.h"
#include "os/module.h"

namespace secheap::bind::host {

struct Functions {
  void *(*malloc)(size_t);
  void *(*calloc)(size_t, size_t);
  void *(*memalign)(size_t, size_t);
  void *(*realloc)(void *, size_t);
  void (*free)(void *);
  size_t (*usableSize)(void *);
};

Functions functionsOfProcess();
Functions functionsOf(const os::Module &module);
// Where the module lacks a function, that of the allocator `beneath` it stands in.
Functions functionsOf(const os::Module &module, const Functions &beneath);

heap::Allocator start(const Functions &functions);

// What that allocator does.
void *allocate(size_t size, size_t alignment, bool zeroed);
void *reallocate(void *block, size_t size);

} // namespace secheap::bind::host
