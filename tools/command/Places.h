// The place of a logged report, chosen among its frames as the runtime chooses it.
#pragma once

#include "Logs.h"

namespace secheap::command {

std::string describe(const Frame &One);

/// The same for every build of one source, as far as the frames have lines.
Words sourcePlaceOf(const std::vector<Frame> &Stack);

/// The place's last step, for a person. Empty if there is no stack.
std::string ownCallOf(const std::vector<Frame> &Stack);

/// These two are for a report that does not state them.
std::string stepsOf(const std::vector<Frame> &Stack);
report::Excess excessInWords(const Place &Report);

} // namespace secheap::command
