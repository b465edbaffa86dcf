// As much of clang's command line as it takes to tell what a command produces. Asking the driver
// would be exact, but costs a run of clang for each run of the wrapper.
#pragma once

#include "Arguments.h"

#include <cstdint>

namespace secheap::wrapper {

/// An option with its separate value, if it has one, or an input, which has no option.
struct Argument {
  std::string_view Option;
  std::string_view Value;
  bool HasValue; ///< An empty word is a value too.
  size_t At;     ///< The index of its first word.
};

std::vector<Argument> splitArguments(const Arguments &Given);

/// What it hands to the linker by -Wl, or -Xlinker.
std::vector<std::string_view> wordsForLinker(const Argument &Given);

enum class Output : uint8_t {
  Unlinked, ///< An object, an archive, text, or nothing at all.
  Program,
  StaticProgram,
  SharedLibrary,
};

Output findOutput(const Arguments &Given);

} // namespace secheap::wrapper
