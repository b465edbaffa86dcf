// The standard's definitions of new and delete. The runtime links no C++ library, so it finds the
// program's when it needs one: by weak references, or among the libraries loaded since.
#include "entry/new.h"

#include "base/bits.h"
#include "entry/allocate.h"
#include "os/module.h"
#include "report/error.h"

#include <stdlib.h>

#define SECHEAP_WEAK SECHEAP_EXPORT __attribute__((weak))

using Handler = void (*)();
extern "C" {
SECHEAP_WEAK Handler secheap_get_new_handler() asm("_ZSt15get_new_handlerv");
SECHEAP_WEAK void secheap_throw_bad_alloc() asm("_ZSt17__throw_bad_allocv");
SECHEAP_WEAK void *secheap_allocate_exception(size_t) asm("__cxa_allocate_exception");
SECHEAP_WEAK void secheap_throw(void *, void *, void (*)(void *)) asm("__cxa_throw");
SECHEAP_WEAK void *secheap_begin_catch(void *) asm("__cxa_begin_catch");
extern SECHEAP_WEAK void *secheap_bad_alloc_type[] asm("_ZTISt9bad_alloc");
extern SECHEAP_WEAK void *secheap_bad_alloc_vtable[] asm("_ZTVSt9bad_alloc");
extern SECHEAP_WEAK void *secheap_exception_type[] asm("_ZTISt9exception");
extern SECHEAP_WEAK void *secheap_exception_vtable[] asm("_ZTVSt9exception");
}

namespace secheap::entry::standard {
namespace {

template <class Symbol> Symbol *linkedOrLoaded(Symbol *linked, os::SymbolName name) {
  return linked ? linked : reinterpret_cast<Symbol *>(os::findFirst(name));
}

[[noreturn]] void throwBadAlloc() {
  if (auto *function = linkedOrLoaded(&secheap_throw_bad_alloc, "_ZSt17__throw_bad_allocv"))
    function();
  // A static C++ library links only what the program names. One that never names bad_alloc can
  // catch it only as an exception.
  void **type = linkedOrLoaded(+secheap_bad_alloc_type, "_ZTISt9bad_alloc");
  void **vtable = linkedOrLoaded(+secheap_bad_alloc_vtable, "_ZTVSt9bad_alloc");
  if (!type || !vtable) {
    type = linkedOrLoaded(+secheap_exception_type, "_ZTISt9exception");
    vtable = linkedOrLoaded(+secheap_exception_vtable, "_ZTVSt9exception");
  }
  auto *create = linkedOrLoaded(&secheap_allocate_exception, "__cxa_allocate_exception");
  auto *raise = linkedOrLoaded(&secheap_throw, "__cxa_throw");
  if (create && raise && type && vtable) {
    auto **object = static_cast<void **>(create(sizeof(void *)));
    *object = static_cast<void *>(vtable + 2); // Past the offset and the type, as the ABI has it.
    raise(static_cast<void *>(object), static_cast<void *>(type), nullptr);
  }
  report::warn("operator new is out of memory, and the program cannot catch std::bad_alloc");
  abort();
}

void *tryOnce(size_t size, size_t alignment, bool array) {
  if (!process->ownsNew)
    return alignment == 0 ? malloc(size) : aligned_alloc(alignment, size);
  return allocateSlowly(size,
                        ceilPowerOfTwo(clamp<size_t>(alignment, heap::kMinAlignment, SIZE_MAX / 2)),
                        false, array ? map::Family::NewArray : map::Family::New);
}

void *allocateSingle(size_t size, size_t alignment) {
  return alignment == 0 ? secheap_bound__Znwm(size)
                        : secheap_bound__ZnwmSt11align_val_t(size, alignment);
}

void *allocateBoundArray(size_t size, size_t alignment) {
  return alignment == 0 ? secheap_bound__Znam(size)
                        : secheap_bound__ZnamSt11align_val_t(size, alignment);
}

} // namespace

void *allocate(size_t size, size_t alignment, bool array) {
  bind::ensureStarted();
  if (array && !process->ownsNew)
    return allocateSingle(size, alignment);
  while (true) {
    if (void *block = tryOnce(size, alignment, array))
      return block;
    auto *getHandler = linkedOrLoaded(&secheap_get_new_handler, "_ZSt15get_new_handlerv");
    const Handler handler = getHandler ? getHandler() : nullptr;
    if (!handler)
      throwBadAlloc();
    handler();
  }
}

void *allocateOrNull(size_t size, size_t alignment, bool array) {
  if (secheap_begin_catch)
    return callOrNull(array ? allocateBoundArray : allocateSingle, size, alignment);
  // We cannot catch, as the C++ library came later. Its own version can, and it calls ours.
  if (void *block = tryOnce(size, alignment, array))
    return block;
  const char tag = 0;
  if (alignment == 0) {
    void *theirs = os::findNext(array ? "_ZnamRKSt9nothrow_t" : "_ZnwmRKSt9nothrow_t");
    return theirs ? reinterpret_cast<void *(*)(size_t, const void *)>(theirs)(size, &tag) : nullptr;
  }
  void *theirs = os::findNext(array ? "_ZnamSt11align_val_tRKSt9nothrow_t"
                                    : "_ZnwmSt11align_val_tRKSt9nothrow_t");
  return theirs ? reinterpret_cast<void *(*)(size_t, size_t, const void *)>(theirs)(size, alignment,
                                                                                    &tag)
                : nullptr;
}

void release(void *block) { free(block); }

void releaseSingle(void *block, size_t alignment) {
  if (alignment == 0)
    secheap_bound__ZdlPv(block);
  else
    secheap_bound__ZdlPvSt11align_val_t(block, alignment);
}

void releaseArray(void *block, size_t alignment) {
  if (alignment == 0)
    secheap_bound__ZdaPv(block);
  else
    secheap_bound__ZdaPvSt11align_val_t(block, alignment);
}

} // namespace secheap::entry::standard
