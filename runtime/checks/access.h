// The verdict on a load or store that failed its inline check.
#pragma once

#include "secheap/abi.h"

#include <stddef.h>

namespace secheap::checks {

void judgeAccess(const abi::Site *site, uintptr_t origin, uintptr_t address, size_t bytes,
                 bool writes);

} // namespace secheap::checks
