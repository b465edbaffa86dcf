// secheap report --suppressions: a line for each place, which excuses no more than the logs show.
#pragma once

#include "Logs.h"

namespace secheap::command {

/// Adds to the file, and keeps all that it has.
void writeSuppressions(const std::string &Path, const std::vector<Place> &Places);

} // namespace secheap::command
