// Every replaceable operator new and delete.
#include "entry/new.h"

#include "entry/allocate.h"
#include "entry/parameters.h"

using namespace secheap;
using namespace secheap::entry;

namespace {

// Null leaves the call to the standard's definition.
SECHEAP_INLINE void *tryNew(size_t size) {
  return SECHEAP_LIKELY(process->ownsNew) ? allocateQueued(size) : nullptr;
}

} // namespace

// Without a replacement, all forms of delete are one.
#define SECHEAP_DELETE(name, parameters, function, otherwise)                                      \
  void secheap_own_##name parameters {                                                             \
    if (SECHEAP_LIKELY(process->ownsNew))                                                          \
      return release(block, function);                                                             \
    standard::otherwise;                                                                           \
  }

#define SECHEAP_NEW(name, parameters, otherwise)                                                   \
  void *secheap_own_##name parameters {                                                            \
    void *block = tryNew(size);                                                                    \
    return SECHEAP_LIKELY(block) ? block : standard::otherwise;                                    \
  }

extern "C" {

SECHEAP_NEW(_Znwm, (size_t size), allocate(size, 0))
SECHEAP_NEW(_Znam, (size_t size), allocateArray(size, 0))
SECHEAP_NEW(_ZnwmRKSt9nothrow_t, (size_t size, const void *), allocateOrNull(size, 0, false))
SECHEAP_NEW(_ZnamRKSt9nothrow_t, (size_t size, const void *), allocateOrNull(size, 0, true))

void *secheap_own__ZnwmSt11align_val_t(size_t size, size_t alignment) {
  return standard::allocate(size, alignment);
}
void *secheap_own__ZnamSt11align_val_t(size_t size, size_t alignment) {
  return standard::allocateArray(size, alignment);
}
void *secheap_own__ZnwmSt11align_val_tRKSt9nothrow_t(size_t size, size_t alignment, const void *) {
  return standard::allocateOrNull(size, alignment, false);
}
void *secheap_own__ZnamSt11align_val_tRKSt9nothrow_t(size_t size, size_t alignment, const void *) {
  return standard::allocateOrNull(size, alignment, true);
}

// clang-format off
SECHEAP_DELETE(_ZdlPv, (void *block), "operator delete", release(block))
SECHEAP_DELETE(_ZdaPv, (void *block), "operator delete[]", releaseSingle(block, 0))
SECHEAP_DELETE(_ZdlPvm, (void *block, size_t), "operator delete", releaseSingle(block, 0))
SECHEAP_DELETE(_ZdaPvm, (void *block, size_t), "operator delete[]", releaseArray(block, 0))
SECHEAP_DELETE(_ZdlPvRKSt9nothrow_t, (void *block, const void *), "operator delete", releaseSingle(block, 0))
SECHEAP_DELETE(_ZdaPvRKSt9nothrow_t, (void *block, const void *), "operator delete[]", releaseArray(block, 0))
SECHEAP_DELETE(_ZdlPvSt11align_val_t, (void *block, size_t), "operator delete", release(block))
SECHEAP_DELETE(_ZdaPvSt11align_val_t, (void *block, size_t alignment), "operator delete[]", releaseSingle(block, alignment))
SECHEAP_DELETE(_ZdlPvmSt11align_val_t, (void *block, size_t, size_t alignment), "operator delete", releaseSingle(block, alignment))
SECHEAP_DELETE(_ZdaPvmSt11align_val_t, (void *block, size_t, size_t alignment), "operator delete[]", releaseArray(block, alignment))
SECHEAP_DELETE(_ZdlPvSt11align_val_tRKSt9nothrow_t, (void *block, size_t alignment, const void *), "operator delete", releaseSingle(block, alignment))
SECHEAP_DELETE(_ZdaPvSt11align_val_tRKSt9nothrow_t, (void *block, size_t alignment, const void *), "operator delete[]", releaseArray(block, alignment))
// clang-format on

} // extern "C"

#define SECHEAP_EXPORT_OPERATOR(name, ...) SECHEAP_EXPORT_AS(name, secheap_own_##name)
SECHEAP_OPERATORS(SECHEAP_EXPORT_OPERATOR)
