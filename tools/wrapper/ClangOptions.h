// As much of clang's command line as it takes to tell what a command produces. Asking the driver
// would be exact, but costs a run of clang for each run of the wrapper.
#pragma once

#include "Arguments.h"

#include <cstdint>

namespace secheap::wrapper {

/// Whether the argument after \p Option is its value, and so neither an option nor an input.
bool takesSeparateValue(std::string_view Option);

enum class Output : uint8_t {
  Unlinked, ///< An object, an archive, text, or nothing at all.
  Program,
  StaticProgram,
  SharedLibrary,
};

Output findOutput(const Arguments &Given);

} // namespace secheap::wrapper
