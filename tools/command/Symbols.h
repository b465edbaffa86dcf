// Gives names and lines to frames that were logged without them.
#pragma once

#include "Logs.h"

namespace secheap::command {

/// Uses only files with the build id that the frame has: in \p Folders, in the system's folder of
/// debug files, or where the module was. Warns of each module that it cannot find.
void symbolize(std::vector<Place> &Places, Words Folders);

} // namespace secheap::command
