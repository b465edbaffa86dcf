// secheap stats --prometheus.
#pragma once

#include "Sample.h"

#include <list>

namespace secheap::command {

/// In Prometheus's text format, in which each metric stands once, with all its processes.
/// `Missed` has the ids of those that gave no sample.
void printMetrics(const std::list<Sample> &Samples, const Words &Missed);

} // namespace secheap::command
