// `@file` arguments, in the GNU quoting that clang uses on Linux.
#pragma once

#include "Arguments.h"

namespace secheap::wrapper {

/// Replaces each `@file` by its words. One that cannot be read stays, for clang to judge.
Arguments expandResponseFiles(const Arguments &Given);

/// The text of a response file that holds \p Words.
std::string quoteForResponseFile(const Arguments &Words);

} // namespace secheap::wrapper
