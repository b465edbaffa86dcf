// What can be said of a call's accesses before it runs.
#pragma once

#include "Classify.h"
#include "Objects.h"

namespace secheap {

/// Whether every access of a libc call stays inside a stack or global object.
bool isProvenSafe(const KnownCall &Known, const ObjectFinder &Objects);

/// Whether the call will leave an object whose size is in sight, if it runs. The verdict is still
/// the runtime's: this only keeps the optimizer from dissolving the evidence.
bool isEvidentOverflow(const KnownCall &Known, const ObjectFinder &Objects);

/// The array member that an access must be held to: it writes there, and is not sure to fit.
std::optional<StaticObject> fieldAtRisk(const KnownCall &Known, const abi::Access &Access,
                                        const ObjectFinder &Objects);

} // namespace secheap
