// Fills os::libc from the symbols of a shared glibc. Nothing here calls anything by its name, which
// another module may have taken.
#pragma once

#include "bind/side_libraries.h"

namespace secheap::bind {

// Empty in a static program, and in a dynamic one whose list of modules cannot be seen yet.
os::Module findSharedLibc();

// In libc, and in the side libraries that are loaded.
void findFunctions(const os::LibcSymbols &symbols);

// For a library that comes later: the functions that libc lacks, and libpthread's services.
void findSideFunctions(const os::Module &library, const os::Module &libc);
void findThreadServices(const SideLibraries &libraries);

} // namespace secheap::bind
