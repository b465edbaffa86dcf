// The verdict on loads and stores that failed their inline check.
#pragma once

#include "secheap/inline_abi.h"

namespace secheap::checks {

void judgeGroup(const abi::v2::Group &group, uintptr_t origin, uintptr_t pointer, unsigned helpers);

} // namespace secheap::checks
