// The list of the slots that one sweep judges. It lies in shared memory, so a copy of the process
// can do the judging.
#pragma once

#include "base/range.h"
#include "map/slot_table.h"

namespace secheap::defences {

// It lies in the runtime's own memory, and all zeroes is a closed one. Between list() and close()
// nothing but apply() may release a held slot.
class Verdicts {
public:
  // What the judge says of its scan.
  struct Summary {
    size_t work; // As PointerScan::work().
    bool missedMemory;
  };

  // False if there is no shared memory. The list then has room for only some of the slots.
  bool open();
  void close();
  Range memory() const { return mapped; }

  // Enters every held slot. No other thread may run.
  void list();

  // Strikes out the slots that have been marked since. It takes no lock.
  void judge(Summary summary);
  const Summary *summary() const { return head->isJudged.acquire() ? &head->summary : nullptr; }

  // Frees the slots of up to `most` entries, and clears the marks of the others. True once it
  // has done the last. The caller holds no lock of the heap's.
  bool apply(size_t most);

private:
  struct Entry {
    map::SlotTable *table;
    size_t first;
    uint64_t slots;
  };
  struct Head {
    Atomic<bool> isJudged; // Storing it releases all else.
    Summary summary;
    size_t count;
  };
  static constexpr size_t kSpareEntries = 4096;

  Entry *entries() const { return reinterpret_cast<Entry *>(head + 1); }

  Range mapped;
  Head *head;
  size_t applied;
  // For when addresses have run out, which is when a sweep is needed most.
  struct {
    Head head;
    Entry entries[kSpareEntries];
  } spare;
};

} // namespace secheap::defences
