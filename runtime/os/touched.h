// Tells which pages may hold anything that the program wrote.
#pragma once

#include "base/range.h"
#include "os/file.h"

namespace secheap::os {

class TouchedPages {
public:
  struct Part {
    Range pages;
    bool isResident; // If not, they are swapped out or guards, or the kernel does not say.
  };

  // The first within whole pages, after which it must be asked again. Empty if there is none.
  Part firstIn(Range pages);

  // Before Linux 6.7 each page that was never touched takes a look of its own.
  size_t untouchedLooks() const { return looks; }

private:
  static constexpr size_t kMostPages = 512;

  bool search(Range pages, Part &found) const;
  Part lookAtEach(Range pages);

  File file{"/proc/thread-self/pagemap"};
  bool canSearch = true;
  size_t looks = 0;
  Range loaded = {};
  uint64_t entries[kMostPages];
};

} // namespace secheap::os
