// Where the runtime stands among the inputs of a link.
#pragma once

#include "Arguments.h"

namespace secheap::wrapper {

/// The index of the word that the runtime goes before.
///
/// A linker takes nothing from an archive, and under --as-needed drops a shared library, for a
/// symbol that is defined already. So the runtime comes first, which keeps other allocators out,
/// unless a library has operators new and delete of its own. Then it comes behind that library,
/// and as late as the next allocator allows, since a later input may be the first to need them.
size_t findPlaceOfRuntime(const Arguments &Given);

} // namespace secheap::wrapper
