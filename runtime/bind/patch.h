// Writes to memory that the loader has made read-only.
#pragma once

#include "base/bits.h"
#include "base/range.h"

namespace secheap::bind {

// Pages that can be written for as long as this lives. They are opened at the first write.
class Patch {
public:
  Patch(Range wholePages, bool holdsCode, bool isWritable)
      : pages(wholePages), isCode(holdsCode), way(isWritable ? Way::Writable : Way::Untried) {}
  ~Patch();
  Patch(const Patch &) = delete;
  Patch &operator=(const Patch &) = delete;

  bool covers(uintptr_t address) const { return pages.holds(address); }

  // Returns 0, or -errno if the kernel allows no way to write them.
  long open();

  // For pages that are about to get a change each: one call copies them sooner than a fault each.
  void prepare(Range part) const;

  // Returns 0 or -errno.
  template <class T> long write(uintptr_t place, const T &value) {
    if (way != Way::Unprotected && (open() != 0 || way == Way::ThroughProc))
      return writeThroughProc(place, &value, sizeof value);
    storeTo(place, value);
    return 0;
  }

private:
  enum class Way : uint8_t { Untried, Writable, Unprotected, ThroughProc, None };

  long writeThroughProc(uintptr_t place, const void *from, size_t bytes) const;

  Range pages;
  bool isCode;
  Way way;
  long file = -1;
  long refusal = 0;
};

} // namespace secheap::bind
