// Passes quickly over text in which a needle cannot be. Where glibc's strstr has wide vectors,
// copying the text for it would take as long as the search.
#pragma once

#include "base/bits.h"

namespace secheap::checks {

// How many of the `count` bytes from `text` on are certainly neither a terminator nor the end of a
// match. It may say too few. It also reads the `length` - 1 bytes before `text`.
size_t bytesWithoutMatch(const char *text, size_t count, const char *needle, size_t length);

} // namespace secheap::checks
