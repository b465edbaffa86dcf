// What the process has mapped, and ways to read it that cannot fault.
#pragma once

#include "base/range.h"
#include "os/file.h"

namespace secheap::os {

struct Mapping {
  Range range;
  bool isReadable;
  bool isWritable;
  bool isFirstStack;
  bool followsGuard; // Inaccessible pages lie right below it.
};

// In order of address. False if /proc cannot tell.
bool forEachMapping(void (*visit)(const Mapping &, void *context), void *context);

// Tells which pages may hold anything that the program wrote.
class PageTable {
public:
  enum class Page : uint8_t { Untouched, Resident, Elsewhere };
  static constexpr size_t kMostPages = 512;

  // Of at most kMostPages from `address` on. Where the kernel does not say, all are Elsewhere.
  void load(uintptr_t address, size_t pages);
  Page operator[](size_t page) const;

private:
  File file{"/proc/thread-self/pagemap"};
  bool isKnown = false;
  uint64_t entries[kMostPages];
};

// Copies up to the first page that cannot be read. Returns the number of bytes, or -errno if the
// kernel refuses all such copies.
long copyFromSelf(void *to, Range from);

} // namespace secheap::os
