// explain_faults: reports for accesses that the processor stopped.
#pragma once

namespace secheap::report {

// At start-up: installs the handler of SIGSEGV.
void explainFaults();

} // namespace secheap::report
