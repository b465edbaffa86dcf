// The runtime's own definitions of the C++ allocation functions, by their symbol names.
#pragma once

#include "bind/operators.h"

namespace secheap::entry {

// Returns null if `function` throws. Needs the program's C++ library to be linked.
void *callOrNull(void *(*function)(size_t, size_t), size_t size, size_t alignment);

// The standard's definitions, in terms of the process's malloc and its other operators. They serve
// when memory has run out, and when the program has replaced any of those.
namespace standard {

// An alignment of 0 stands for the forms that take none.
void *allocate(size_t size, size_t alignment, bool array);
void *allocateOrNull(size_t size, size_t alignment, bool array);

void release(void *block);
void releaseSingle(void *block, size_t alignment);
void releaseArray(void *block, size_t alignment);

} // namespace standard
} // namespace secheap::entry
