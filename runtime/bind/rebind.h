// Makes each lookup that ends in libc find the runtime's function instead.
//
// The checks are not exported under libc's names. libc's own symbol table is changed to name them,
// and so are the bindings that the loader has made from it. Everything else about a lookup stays as
// it was: a program's own function or variable of the same name, another interposer and a symbol's
// version all keep their meaning, and nothing can reach a check before the runtime is relocated.
// It also serves RTLD_DEEPBIND and dlsym on libc's handle, which pass over exported symbols.
#pragma once

#include "os/libc_names.h"

namespace secheap::bind {

// Each is 0, or the -errno with which the kernel refused.
struct Rebound {
  long symbols;
  long bindings;
};

// `isRelocating`: the loader is still at work on the runtime's own module.
// `needsSymbols`: if those cannot be changed, the bindings stay too.
Rebound rebindLibc(const os::LibcSymbols &symbols, bool isRelocating, bool needsSymbols);

// For a side library to which nothing is bound yet. Returns 0 or -errno.
long redefineSideSymbols(const os::Module &library);

// The function that takes the place of a member of os::LibcFunctions.
uintptr_t replacementAt(size_t index);

} // namespace secheap::bind
