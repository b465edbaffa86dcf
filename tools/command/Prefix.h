// The installation that this command belongs to.
#pragma once

#include <filesystem>

namespace secheap::command {

/// The command is PREFIX/bin/secheap.
std::filesystem::path prefix();

/// Changes this process's environment, so that the programs that it starts load the runtime.
void preloadRuntime();

} // namespace secheap::command
