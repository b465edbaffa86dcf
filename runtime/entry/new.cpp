// Every replaceable operator new and delete.
#include "entry/new.h"

#include "entry/allocate.h"
#include "entry/parameters.h"

using namespace secheap;
using namespace secheap::entry;

#define SECHEAP_DELETE(name, parameters, size, otherwise)                                          \
  void secheap_own_##name parameters {                                                             \
    releaseOr(process->newGate, block, [=] {                                                       \
      if (process->ownsNew)                                                                        \
        return releaseSlowly(block, disposalBy(#name).caller, disposalBy(#name).family, size);     \
      standard::otherwise;                                                                         \
    });                                                                                            \
  }

#define SECHEAP_NEW(name, parameters, otherwise)                                                   \
  void *secheap_own_##name parameters {                                                            \
    void *block = allocateQueued(process->newGate, size);                                          \
    return SECHEAP_LIKELY(block) ? block : standard::otherwise;                                    \
  }

extern "C" {

SECHEAP_NEW(_Znwm, (size_t size), allocate(size, 0, false))
SECHEAP_NEW(_Znam, (size_t size), allocate(size, 0, true))
SECHEAP_NEW(_ZnwmRKSt9nothrow_t, (size_t size, const void *), allocateOrNull(size, 0, false))
SECHEAP_NEW(_ZnamRKSt9nothrow_t, (size_t size, const void *), allocateOrNull(size, 0, true))

void *secheap_own__ZnwmSt11align_val_t(size_t size, size_t alignment) {
  return standard::allocate(size, alignment, false);
}
void *secheap_own__ZnamSt11align_val_t(size_t size, size_t alignment) {
  return standard::allocate(size, alignment, true);
}
void *secheap_own__ZnwmSt11align_val_tRKSt9nothrow_t(size_t size, size_t alignment, const void *) {
  return standard::allocateOrNull(size, alignment, false);
}
void *secheap_own__ZnamSt11align_val_tRKSt9nothrow_t(size_t size, size_t alignment, const void *) {
  return standard::allocateOrNull(size, alignment, true);
}

// clang-format off
SECHEAP_DELETE(_ZdlPv, (void *block), backend::kAnySize, release(block))
SECHEAP_DELETE(_ZdaPv, (void *block), backend::kAnySize, releaseSingle(block, 0))
SECHEAP_DELETE(_ZdlPvm, (void *block, size_t size), size, releaseSingle(block, 0))
SECHEAP_DELETE(_ZdaPvm, (void *block, size_t size), size, releaseArray(block, 0))
SECHEAP_DELETE(_ZdlPvRKSt9nothrow_t, (void *block, const void *), backend::kAnySize, releaseSingle(block, 0))
SECHEAP_DELETE(_ZdaPvRKSt9nothrow_t, (void *block, const void *), backend::kAnySize, releaseArray(block, 0))
SECHEAP_DELETE(_ZdlPvSt11align_val_t, (void *block, size_t), backend::kAnySize, release(block))
SECHEAP_DELETE(_ZdaPvSt11align_val_t, (void *block, size_t alignment), backend::kAnySize, releaseSingle(block, alignment))
SECHEAP_DELETE(_ZdlPvmSt11align_val_t, (void *block, size_t size, size_t alignment), size, releaseSingle(block, alignment))
SECHEAP_DELETE(_ZdaPvmSt11align_val_t, (void *block, size_t size, size_t alignment), size, releaseArray(block, alignment))
SECHEAP_DELETE(_ZdlPvSt11align_val_tRKSt9nothrow_t, (void *block, size_t alignment, const void *), backend::kAnySize, releaseSingle(block, alignment))
SECHEAP_DELETE(_ZdaPvSt11align_val_tRKSt9nothrow_t, (void *block, size_t alignment, const void *), backend::kAnySize, releaseArray(block, alignment))
// clang-format on

} // extern "C"

#define SECHEAP_EXPORT_OPERATOR(name, ...) SECHEAP_EXPORT_AS(name, secheap_own_##name)
SECHEAP_OPERATORS(SECHEAP_EXPORT_OPERATOR)
