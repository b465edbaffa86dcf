// Finds the held blocks that something points into. No other thread may run meanwhile, in the
// process or the snapshot that is scanned.
#pragma once

#include "map/slot_table.h"
#include "os/mappings.h"
#include "os/pause.h"
#include "os/touched.h"

namespace secheap::defences {

// It lies in the runtime's own memory, which is not scanned.
class PointerScan {
public:
  enum Scope : uint8_t {
    Everything,
    // What a snapshot would not show as it is now, and whatever else is soon done.
    BesideSnapshot,
    // The rest: in the process, or in its snapshot, which gives up the heap's pages as it goes.
    Deferred,
    Snapshot,
  };

  // `stackPointer` is the calling thread's, above which it has put its registers.
  void prepare(uintptr_t stackPointer, Range ignored);

  // Takes each aligned word for a pointer. The range must be readable.
  void scan(Range range);

  // False if the kernel would not show all memory.
  bool scanProcess(Scope wanted, const os::Pause &pause);

  // Whether the snapshot lacked some of what was left to it, as after MADV_DONTFORK.
  bool missedMemory() const { return deferredBytes != 0; }

  // The bytes scanned, and as many as would take the time of all other steps.
  size_t work() const { return scanned; }

private:
  static constexpr size_t kBatch = 512;
  static constexpr size_t kCopyBytes = 64 * 1024;

  void scanMapping(const os::Mapping &mapping);
  bool isInScope(const os::Mapping &mapping, Range part, bool isHeap);
  uintptr_t startOfUse(const os::Mapping &mapping) const;
  void scanSlab(map::SlotTable &table, Range range);
  void scanTouched(Range range, bool isOurs);
  void scanCopy(Range range);
  void mark();

  Range span; // Of the heap.
  Range skipped;
  uintptr_t ownStack;
  const os::Pause *paused;
  os::TouchedPages *pages;
  Scope scope;
  size_t deferredBytes;
  size_t scanned;
  bool hasFailed;
  size_t count;
  uintptr_t candidates[kBatch];
  alignas(16) char copy[kCopyBytes];
};

} // namespace secheap::defences
