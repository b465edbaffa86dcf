// Checks the canaries of blocks that are not being freed. Their threads may free or resize them at
// any moment, so a canary counts as damaged only if it stays so under an unchanged state.
#pragma once

#include "report/error.h"

namespace secheap::defences {

// Reports that slot if it holds a live block whose canary is damaged.
SECHEAP_COLD void checkCanary(map::SlotTable &table, size_t index, report::Caller caller);

// Reports every live block whose canary is damaged, and returns their number.
size_t checkEveryBlock(report::Caller caller);

} // namespace secheap::defences
