// The runtime's own definitions of the C++ allocation functions, by their symbol names.
#pragma once

#include "base/compiler.h"

// X(name, result, (parameters)). std::align_val_t is a size_t here, and std::nothrow_t a pointer.
#define SECHEAP_OPERATORS(X)                                                                       \
  X(_Znwm, void *, (size_t))                                                                       \
  X(_Znam, void *, (size_t))                                                                       \
  X(_ZnwmRKSt9nothrow_t, void *, (size_t, const void *))                                           \
  X(_ZnamRKSt9nothrow_t, void *, (size_t, const void *))                                           \
  X(_ZnwmSt11align_val_t, void *, (size_t, size_t))                                                \
  X(_ZnamSt11align_val_t, void *, (size_t, size_t))                                                \
  X(_ZnwmSt11align_val_tRKSt9nothrow_t, void *, (size_t, size_t, const void *))                    \
  X(_ZnamSt11align_val_tRKSt9nothrow_t, void *, (size_t, size_t, const void *))                    \
  X(_ZdlPv, void, (void *))                                                                        \
  X(_ZdaPv, void, (void *))                                                                        \
  X(_ZdlPvm, void, (void *, size_t))                                                               \
  X(_ZdaPvm, void, (void *, size_t))                                                               \
  X(_ZdlPvRKSt9nothrow_t, void, (void *, const void *))                                            \
  X(_ZdaPvRKSt9nothrow_t, void, (void *, const void *))                                            \
  X(_ZdlPvSt11align_val_t, void, (void *, size_t))                                                 \
  X(_ZdaPvSt11align_val_t, void, (void *, size_t))                                                 \
  X(_ZdlPvmSt11align_val_t, void, (void *, size_t, size_t))                                        \
  X(_ZdaPvmSt11align_val_t, void, (void *, size_t, size_t))                                        \
  X(_ZdlPvSt11align_val_tRKSt9nothrow_t, void, (void *, size_t, const void *))                     \
  X(_ZdaPvSt11align_val_tRKSt9nothrow_t, void, (void *, size_t, const void *))

// secheap_own_NAME is ours; secheap_bound_NAME is whichever the process uses.
#define SECHEAP_DECLARE_OPERATOR(name, result, parameters)                                         \
  extern "C" SECHEAP_HIDDEN result secheap_own_##name parameters;                                  \
  extern "C" SECHEAP_EXPORT result secheap_bound_##name parameters asm(#name);
SECHEAP_OPERATORS(SECHEAP_DECLARE_OPERATOR)

namespace secheap::entry {

// Whether any operator is not ours.
bool programReplacesNew();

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
