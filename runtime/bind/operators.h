// Whose operators new and delete the process uses.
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

namespace secheap::bind {

// Those that a library replaces behind the runtime. The runtime's own pass their calls on to them.
struct LibraryOperators {
#define SECHEAP_OPERATOR_MEMBER(name, result, parameters) result(*name) parameters;
  SECHEAP_OPERATORS(SECHEAP_OPERATOR_MEMBER)
};

// Those that the process would use without the runtime.
void findNextOperators(LibraryOperators &found);

// False if every operator is ours, and none has to be passed on.
bool findReplacedOperators(LibraryOperators &found);

} // namespace secheap::bind
