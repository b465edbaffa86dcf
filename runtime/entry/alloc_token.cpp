// What clang's -fsanitize=alloc-token calls: each allocation function, with a token after its
// arguments. The tokens are made as ours are.
#include "base/parameters.h"
#include "secheap/abi.h"

#include "base/compiler.h"

#define SECHEAP_ALLOCATOR(name, result, parameters)                                                \
  extern "C" SECHEAP_EXPORT result secheap_named_##name parameters asm(#name);                     \
  extern "C" SECHEAP_EXPORT result __secheap_##name(const secheap::abi::Site *, void *, uint64_t,  \
                                                    SECHEAP_PARAMETERS parameters);                \
  extern "C" SECHEAP_EXPORT __attribute__((weak)) result __alloc_token_##name(                     \
      SECHEAP_PARAMETERS parameters, size_t token) {                                               \
    return __secheap_##name(nullptr, reinterpret_cast<void *>(&secheap_named_##name), token,       \
                            SECHEAP_ARGUMENTS parameters);                                         \
  }
#include "secheap/allocators.def"
