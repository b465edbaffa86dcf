// The isolated heaps of secheap.h. Each is an arena that no thread keeps draws from.
#pragma once

#include "os/lock.h"

namespace secheap::heap {

void visitIsolatedLock(os::LockVisitor visit);

} // namespace secheap::heap
