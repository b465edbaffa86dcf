// Every replaceable operator new and delete.
#include "entry/new.h"

#include "base/parameters.h"
#include "entry/allocate.h"

using namespace secheap;
using namespace secheap::entry;

// Finishes the call by a library's own operator, if there is one.
#define SECHEAP_PASS_ON(name, arguments)                                                           \
  if (bind::ensureStarted() && process->libraryOperators.name)                                     \
    return process->libraryOperators.name arguments;

// A slow path is a function of its own, so that the fast one saves no registers.
#define SECHEAP_DELETE(name, parameters, arguments, size, otherwise)                               \
  static SECHEAP_NOINLINE void slowly##name parameters {                                           \
    SECHEAP_PASS_ON(name, arguments)                                                               \
    standard::otherwise;                                                                           \
  }                                                                                                \
  void secheap_own_##name parameters {                                                             \
    releaseOr(process->newGate, block, [=]() __attribute__((always_inline)) {                      \
      constexpr heap::Disposal kBy = disposalBy(#name);                                            \
      if (process->ownsNew)                                                                        \
        return releaseOtherwise(process->newGate, block, kBy.caller, kBy.family, size);            \
      slowly##name arguments;                                                                      \
    });                                                                                            \
  }

#define SECHEAP_NEW(name, parameters, arguments, isQueued, otherwise)                              \
  static SECHEAP_NOINLINE void *slowly##name parameters {                                          \
    constexpr auto kFamily = #name[3] == 'a' ? map::Family::NewArray : map::Family::New;           \
    if (isQueued) {                                                                                \
      if (void *block = newDirectly(size))                                                         \
        return block;                                                                              \
      if (void *block = allocateWithSteps(process->newGate, size, heap::kUntypedBucket, kFamily))  \
        return block;                                                                              \
    }                                                                                              \
    SECHEAP_PASS_ON(name, arguments)                                                               \
    return standard::otherwise;                                                                    \
  }                                                                                                \
  void *secheap_own_##name parameters {                                                            \
    const auto slowly = [=] { return slowly##name arguments; };                                    \
    return isQueued ? allocateOr(process->newGate, size, heap::kUntypedBucket, slowly) : slowly(); \
  }

extern "C" {

// NOLINTBEGIN(misc-use-anonymous-namespace): each macro defines a pair.
// clang-format off
SECHEAP_NEW(_Znwm, (size_t size), (size), true, allocate(size, 0, false))
SECHEAP_NEW(_ZnwmRKSt9nothrow_t, (size_t size, const void *tag), (size, tag), true, allocateOrNull(size, 0, false))
SECHEAP_NEW(_ZnwmSt11align_val_t, (size_t size, size_t alignment), (size, alignment), false, allocate(size, alignment, false))
SECHEAP_NEW(_ZnwmSt11align_val_tRKSt9nothrow_t, (size_t size, size_t alignment, const void *tag), (size, alignment, tag), false, allocateOrNull(size, alignment, false))
SECHEAP_NEW(_Znam, (size_t size), (size), true, allocate(size, 0, true))
SECHEAP_NEW(_ZnamRKSt9nothrow_t, (size_t size, const void *tag), (size, tag), true, allocateOrNull(size, 0, true))
SECHEAP_NEW(_ZnamSt11align_val_t, (size_t size, size_t alignment), (size, alignment), false, allocate(size, alignment, true))
SECHEAP_NEW(_ZnamSt11align_val_tRKSt9nothrow_t, (size_t size, size_t alignment, const void *tag), (size, alignment, tag), false, allocateOrNull(size, alignment, true))

SECHEAP_DELETE(_ZdlPv, (void *block), (block), heap::kAnySize, release(block))
SECHEAP_DELETE(_ZdaPv, (void *block), (block), heap::kAnySize, releaseSingle(block, 0))
SECHEAP_DELETE(_ZdlPvm, (void *block, size_t size), (block, size), size, releaseSingle(block, 0))
SECHEAP_DELETE(_ZdaPvm, (void *block, size_t size), (block, size), size, releaseArray(block, 0))
SECHEAP_DELETE(_ZdlPvRKSt9nothrow_t, (void *block, const void *tag), (block, tag), heap::kAnySize, releaseSingle(block, 0))
SECHEAP_DELETE(_ZdaPvRKSt9nothrow_t, (void *block, const void *tag), (block, tag), heap::kAnySize, releaseArray(block, 0))
SECHEAP_DELETE(_ZdlPvSt11align_val_t, (void *block, size_t alignment), (block, alignment), heap::kAnySize, release(block))
SECHEAP_DELETE(_ZdaPvSt11align_val_t, (void *block, size_t alignment), (block, alignment), heap::kAnySize, releaseSingle(block, alignment))
SECHEAP_DELETE(_ZdlPvmSt11align_val_t, (void *block, size_t size, size_t alignment), (block, size, alignment), size, releaseSingle(block, alignment))
SECHEAP_DELETE(_ZdaPvmSt11align_val_t, (void *block, size_t size, size_t alignment), (block, size, alignment), size, releaseArray(block, alignment))
SECHEAP_DELETE(_ZdlPvSt11align_val_tRKSt9nothrow_t, (void *block, size_t alignment, const void *tag), (block, alignment, tag), heap::kAnySize, releaseSingle(block, alignment))
SECHEAP_DELETE(_ZdaPvSt11align_val_tRKSt9nothrow_t, (void *block, size_t alignment, const void *tag), (block, alignment, tag), heap::kAnySize, releaseArray(block, alignment))
// clang-format on
// NOLINTEND(misc-use-anonymous-namespace)

} // extern "C"

#define SECHEAP_EXPORT_OPERATOR(name, ...) SECHEAP_EXPORT_AS(name, secheap_own_##name)
SECHEAP_OPERATORS(SECHEAP_EXPORT_OPERATOR)
