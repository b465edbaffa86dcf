// The loader's list of modules, read without its lock. dl_iterate_phdr would wait for ever for a
// thread that a report has halted, or that a fork has left behind.
#pragma once

#include "os/code.h"

namespace secheap::os {

// The next module, if that is sure to stay. dlopen appends to the list, so whatever precedes the
// loader came at start-up.
inline const link_map *nextPermanent(const link_map &module) {
  const bool isLast = _r_debug.r_ldbase == 0 || module.l_addr == _r_debug.r_ldbase;
  return isLast ? nullptr : module.l_next;
}

// These stand in for _dl_find_object, and do not see what dlmopen has loaded. The first makes no
// system call. The second finds only code and constants.
bool findInPermanentModule(uintptr_t address, Code &code);
bool findInAnyLibrary(uintptr_t address, Code &code);

} // namespace secheap::os
