// Where the kernel puts data in place of a buffer that is smaller than the call's count. What a
// call consumes cannot be put back, so the data is judged here, and only then copied to the
// program.
#pragma once

#include "checks/scratch.h"
#include "checks/verdict.h"

namespace secheap::checks {

struct Landing {
  uintptr_t target = 0;
  size_t room = 0;
  size_t bytes = 0; // More than the room. 0: the buffer needs no landing.
  char *start = nullptr;

  // As large as `count`. Unless `whole`, a huge count is lowered to one that still shows an
  // overflow.
  static Landing of(uintptr_t target, size_t room, size_t count, bool whole);

  // The scratch that place() needs, which keeps the target's alignment for the sake of O_DIRECT.
  size_t footprint() const {
    return bytes ? alignUp(target % kLeastPageBytes + bytes, kLeastPageBytes) : 0;
  }
  void place(char *scratch) { start = scratch + target % kLeastPageBytes; }

  // For a call whose result does not say whether it wrote. After mirror(), changed() tells how much
  // of the first `most` bytes must be delivered.
  void mirror() const;
  size_t changed(size_t most) const;

  // Leaves no copy behind, since the data may be a secret that the program takes care to wipe.
  void move(size_t offset, size_t count, uintptr_t to) const;
};

// Whether a count that exceeds the room at `address` is a mistake whatever arrives.
bool countIsJudged(uintptr_t address);

} // namespace secheap::checks
