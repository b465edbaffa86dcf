// The compiler's entry point for each function in allocators.def.
#include "entry/allocate.h"
#include "entry/malloc.h"
#include "entry/new.h"

using namespace secheap;

namespace {

template <class Function> SECHEAP_INLINE bool isOwn(void *callee, Function *own) {
  return SECHEAP_LIKELY(callee == reinterpret_cast<void *>(own));
}

template <class... Rest> SECHEAP_INLINE void *blockOf(void *block, Rest...) { return block; }

// The symbol is free's, or says after "_Zd" which delete it is.
constexpr const char *functionOf(const char *symbol) {
  if (symbol[0] == 'f')
    return "free";
  return symbol[3] == 'a' ? "operator delete[]" : "operator delete";
}

// A realloc can fail a check, and then its report should name the site.
template <auto kOwn, class... Arguments>
SECHEAP_INLINE auto allocateAt(const abi::Site *, Arguments... arguments) {
  return kOwn(arguments...);
}
template <>
SECHEAP_INLINE auto allocateAt<secheap_own_realloc>(const abi::Site *site, void *block,
                                                    size_t size) {
  return entry::reallocate(block, size, {"realloc", site});
}

} // namespace

#define SECHEAP_ALLOCATOR(name, result, parameters)                                                \
  extern "C" SECHEAP_EXPORT result __secheap_##name(const abi::Site *site, void *callee, uint64_t, \
                                                    SECHEAP_PARAMETERS parameters) {               \
    if (isOwn(callee, secheap_own_##name))                                                         \
      return allocateAt<secheap_own_##name>(site, SECHEAP_ARGUMENTS parameters);                   \
    return reinterpret_cast<result(*) parameters>(callee)(SECHEAP_ARGUMENTS parameters);           \
  }

#define SECHEAP_DEALLOCATOR(name, parameters)                                                      \
  extern "C" SECHEAP_EXPORT void __secheap_##name(const abi::Site *site, void *callee, uint64_t,   \
                                                  SECHEAP_PARAMETERS parameters) {                 \
    if (isOwn(callee, secheap_own_##name) && (#name[0] == 'f' || entry::process->ownsNew))         \
      return entry::release(blockOf(SECHEAP_ARGUMENTS parameters), functionOf(#name), site);       \
    reinterpret_cast<void(*) parameters>(callee)(SECHEAP_ARGUMENTS parameters);                    \
  }

#include "secheap/allocators.def"
