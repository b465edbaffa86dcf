// Under on_error=log: the places that have been reported, and what has happened there since.
#pragma once

#include "report/diagnosis.h"

namespace secheap::report {

// At start-up.
void startCountingRepeats();

// Counts the error if its place has been reported, or if no more places will be. Without the turn
// it may miss a place, but as a rule takes no lock and makes no system call.
bool countRepeat(const Error &error, const Stack &stack);

// The caller has the turn.
void noteReported(const Diagnosis &diagnosis);

// For a forked child, which reports each place for itself.
void forgetReported();

} // namespace secheap::report
