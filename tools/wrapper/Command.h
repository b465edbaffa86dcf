// Spells a request in flags that stock clang knows.
#pragma once

#include "Request.h"

namespace secheap::wrapper {

/// clang's arguments with SecHeap on, as installed under \p Prefix.
Arguments buildCommand(const Request &Asked, const std::string &Prefix);

} // namespace secheap::wrapper
