// The verdict on loads and stores that failed their inline check.
#pragma once

#include "base/range.h"
#include "report/unwind/walk.h"
#include "secheap/inline_abi.h"

namespace secheap::checks {

void judgeGroup(const abi::v2::Group &group, uintptr_t origin, uintptr_t pointer,
                const report::unwind::Registers &caller);

// For accesses whose object or member the compiler saw.
void judgeGroupWithin(const abi::v2::Group &group, Range bounds, uintptr_t pointer);

} // namespace secheap::checks
