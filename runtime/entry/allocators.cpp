// The compiler's entry point for each function in allocators.def.
#include "entry/typed.h"

using namespace secheap;

namespace {

template <class Function> SECHEAP_INLINE bool isOwn(void *callee, Function *own) {
  return SECHEAP_LIKELY(callee == reinterpret_cast<void *>(own));
}

template <class... Rest> SECHEAP_INLINE void *blockOf(void *block, Rest...) { return block; }

// A sized delete's symbol has an "m" after "_ZdlPv" or "_ZdaPv".
SECHEAP_INLINE size_t sizeOf(const char *symbol, void *, size_t second = 0, size_t = 0) {
  return symbol[0] == '_' && symbol[6] == 'm' ? second : heap::kAnySize;
}

} // namespace

#define SECHEAP_ALLOCATOR(name, result, parameters)                                                \
  extern "C" SECHEAP_EXPORT result __secheap_##name(                                               \
      const abi::Site *site, void *callee, uint64_t token, SECHEAP_PARAMETERS parameters) {        \
    if (isOwn(callee, secheap_own_##name))                                                         \
      return entry::typed::as_##name({site, token}, SECHEAP_ARGUMENTS parameters);                 \
    return reinterpret_cast<result(*) parameters>(callee)(SECHEAP_ARGUMENTS parameters);           \
  }

#define SECHEAP_DEALLOCATOR(name, parameters)                                                      \
  extern "C" SECHEAP_EXPORT void __secheap_##name(const abi::Site *site, void *callee, uint64_t,   \
                                                  SECHEAP_PARAMETERS parameters) {                 \
    constexpr heap::Disposal kBy = entry::disposalBy(#name);                                       \
    constexpr bool kIsFree = kBy.family == map::Family::Malloc;                                    \
    void *block = blockOf(SECHEAP_ARGUMENTS parameters);                                           \
    if (!isOwn(callee, secheap_own_##name))                                                        \
      return reinterpret_cast<void(*) parameters>(callee)(SECHEAP_ARGUMENTS parameters);           \
    const bind::Gate &gate = kIsFree ? bind::process->mallocGate : bind::process->newGate;         \
    entry::releaseOr(gate, block, [=, &gate]() __attribute__((always_inline)) {                    \
      if (!kIsFree && !bind::process->ownsNew)                                                     \
        return secheap_own_##name(SECHEAP_ARGUMENTS parameters);                                   \
      entry::releaseOtherwise(gate, block, {kBy.caller.function, site}, kBy.family,                \
                              sizeOf(#name, SECHEAP_ARGUMENTS parameters));                        \
    });                                                                                            \
  }

#include "secheap/allocators.def"
