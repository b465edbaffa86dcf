// Fills os::libc. Nothing here calls anything by its name, which another module may have taken.
#pragma once

#include "os/libc_names.h"

namespace secheap::bind {

// Empty in a static program, and in a dynamic one whose list of modules cannot be seen yet.
os::Module findSharedLibc();

void findFunctions(const os::LibcSymbols &symbols);

// For a static program, which has no symbols at run time.
void findLinkedLibc();

} // namespace secheap::bind
