// Finds the held blocks that something points into. No other thread may run meanwhile.
#pragma once

#include "map/slot_table.h"
#include "os/mappings.h"
#include "os/pause.h"

namespace secheap::defences {

// It lies in the runtime's own memory, which is not scanned.
class Marker {
public:
  // `stackPointer` is the calling thread's, above which it has put its registers.
  void prepare(uintptr_t stackPointer);

  // Takes each aligned word for a pointer. The range must be readable.
  void scan(Range range);

  // False if the kernel would not show all memory.
  bool scanProcess(const os::Pause &pause);

  size_t scannedBytes() const { return scanned; }

private:
  static constexpr size_t kBatch = 512;
  static constexpr size_t kCopyBytes = 64 * 1024;

  void scanMapping(const os::Mapping &mapping);
  uintptr_t startOfUse(const os::Mapping &mapping) const;
  void scanSlab(map::SlotTable &table, Range range);
  void scanTouched(Range range, bool isOurs);
  void scanCopy(Range range);
  void mark();

  Range span; // Of the heap.
  uintptr_t ownStack;
  const os::Pause *paused;
  os::PageTable *pages;
  size_t scanned;
  bool hasFailed;
  size_t count;
  uintptr_t candidates[kBatch];
  alignas(16) char copy[kCopyBytes];
};

} // namespace secheap::defences
