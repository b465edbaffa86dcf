// Lets an access that is to go on reach the heap's inaccessible pages. A page stays open.
#pragma once

#include "report/error.h"

namespace secheap::report {

// Whether the heap may be why the address cannot be accessed, and the kind of error that touching
// it would be. False where the program may have protected the page itself.
bool isClosedByHeap(uintptr_t address, bool isMapped, Kind &kind);

// For such an address. False if the kernel refuses.
bool openPageAt(uintptr_t address);

// For an access that a check has let pass, which would otherwise fault or fail with EFAULT.
void openPagesFor(const Error &error);

bool hasOpenedPages();

} // namespace secheap::report
