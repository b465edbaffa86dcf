// explain_faults: reports for accesses that the processor stopped.
#pragma once

#include "options/options.h"

namespace secheap::report {

inline bool watchesFaults() { return options->explain_faults; }

// At start-up: installs the handler of SIGSEGV.
void watchFaults();

} // namespace secheap::report
