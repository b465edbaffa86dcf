// The suppressions in force. Each error that one lets pass is counted for its line.
#pragma once

#include "report/error.h"
#include "report/stack.h"

namespace secheap::report {

// At start-up: reads the file that the options name.
void loadSuppressions(bool quietly);

// Whether a line is for an access that only the processor stops.
bool maySuppressFaults();

// Whether isSuppressed() has said yes to this before. Takes no lock and makes no system call.
bool wasSuppressed(const Error &error, const Stack &stack);

// The caller has the turn. Only inlined functions and demangled names need the tools.
bool isSuppressed(const Error &error, const Stack &stack, bool withTools);

} // namespace secheap::report
