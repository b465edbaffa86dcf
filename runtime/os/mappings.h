// What the process has mapped, and ways to read it that cannot fault.
#pragma once

#include "base/range.h"

namespace secheap::os {

struct Mapping {
  Range range;
  bool isReadable;
  bool isWritable;
  bool isShared;
  bool isWipedByFork; // Only known if it is asked for.
  bool isFirstStack;
  bool followsGuard; // Inaccessible pages lie right below it.
};

// In order of address. False if /proc cannot tell. Asking about forks takes time for each page.
bool forEachMapping(void (*visit)(const Mapping &, void *context), void *context,
                    bool asksAboutForks = false);

// Those that are no file's. 0 if /proc cannot tell.
size_t residentBytes();

// Copies up to the first page that cannot be read. Returns the number of bytes, or -errno if the
// kernel refuses all such copies.
long copyFromSelf(void *to, Range from);

} // namespace secheap::os
