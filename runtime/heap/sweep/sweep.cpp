#include "heap/sweep/sweep.h"

#include "heap/arena.h"
#include "heap/large.h"
#include "heap/reclaim.h"
#include "heap/state_scan.h"
#include "heap/sweep/marker.h"
#include "heap/zero.h"
#include "map/metadata.h"
#include "os/signals.h"
#include "report/lapse.h"

namespace secheap::heap {
namespace {

// A sweep is due when this share of what the last one scanned has been freed, so that the total
// cost is linear. Each sweep also has a fixed cost, which the least amount pays for.
constexpr size_t kShare = 2;
constexpr size_t kLeastBytes = 2 * kMiB;
constexpr size_t kThreadBytes = 32 * kKiB;
// A held large block takes no memory, only addresses and a mapping.
constexpr size_t kLargeDiscount = 4;
constexpr size_t kMostFailuresInARow = 4;

struct Sweeper {
  os::Pause pause;
  Marker marker;
  alignas(16) char registers[16 * kKiB];
  os::PausedThread threads[os::kMostPausedThreads];
};

os::Lock lock;
Sweeper *sweeper;
SweepCounts counts;
size_t failuresInARow;
Atomic<size_t> freedBytes; // Since the last sweep.
Atomic<size_t> dueBytes;   // Beyond kLeastBytes.
SECHEAP_THREAD_LOCAL size_t uncounted;
SECHEAP_THREAD_LOCAL bool isSweeping;

// Frees what is not marked, and clears the marks. No other thread runs.
void settle(Slab &slab) {
  Atomic<map::State> *states = slab.table.states();
  for (auto *part = reinterpret_cast<Shorts *>(states);
       part < reinterpret_cast<Shorts *>(states + slab.stateCount); part++) {
    const Shorts waits = *part == map::kAwaitsSweep;
    const Shorts isMarked = *part == map::kPointedTo;
    if (bitsOf(waits, isMarked) != 0)
      *part = (*part & ~(waits | isMarked)) | (waits & map::kFree) | (isMarked & map::kAwaitsSweep);
  }
}

// Frees all that is held, while other threads go on.
void freeUnseen(Slab &slab) {
  for (size_t index = 0; index < slab.stateCount; index++)
    if (map::awaitsSweep(slab.table.states()[index].acquire()))
      slab.table.states()[index].store(map::kFree);
}

void settleAll(bool wasScanned) {
  for (Arena *arena = Arena::first(); arena; arena = arena->next())
    arena->forEachSlab(wasScanned ? settle : freeUnseen);
  forEachLarge([&](map::SlotTable &table) {
    Atomic<map::State> &state = table.states()[0];
    if (map::awaitsSweep(state.acquire()))
      state.store(wasScanned && state.load() == map::kPointedTo ? map::kAwaitsSweep : map::kSwept);
  });
}

// Its caller has put the registers on the stack.
SECHEAP_NOINLINE bool markAndSettle() {
  if (!sweeper)
    return false;
  sweeper->marker.prepare(addressOf(__builtin_frame_address(0)));
  sweeper->pause = {sweeper->threads, 0, sweeper->registers,
                    [](os::Pause &, Range copy) { sweeper->marker.scan(copy); },
                    [](os::Pause &pause) {
                      if (!sweeper->marker.scanProcess(pause))
                        return false;
                      settleAll(true);
                      return true;
                    }};
  return os::runPaused(sweeper->pause);
}

// Returns whether it had to free blocks unseen.
SECHEAP_NOINLINE bool sweepLocked() {
  __builtin_unwind_init();
  // A handler of the program's could move a pointer.
  const os::BlockedSignals blocked;
  visitLocksAfterSweep(os::kLockEach);
  const bool heldAll = os::holdsEveryLock;
  os::holdsEveryLock = true;
  freedBytes.store(0);

  const uint64_t start = settings->clock.nanoseconds();
  const bool isDone = markAndSettle();
  const uint64_t took = settings->clock.nanoseconds() - start;
  counts.pausedNanoseconds += took;
  counts.longestPause = max(counts.longestPause, took);
  (isDone ? counts.sweeps : counts.failed)++;
  failuresInARow = isDone ? 0 : failuresInARow + 1;
  const bool givesUp = failuresInARow != 0 && failuresInARow % kMostFailuresInARow == 0;
  if (isDone)
    dueBytes.store(max(sweeper->marker.scannedBytes() / kShare, kLeastBytes) - kLeastBytes);
  else if (givesUp)
    settleAll(false);

  os::holdsEveryLock = heldAll;
  visitLocksAfterSweep(os::kUnlockEach);
  return givesUp;
}

void sweep(bool isAskedFor) {
  if (isSweeping) // A signal handler has interrupted it.
    return;
  isSweeping = true;
  bool warns = false;
  // Threads that free meanwhile wait here, which bounds what is held.
  if (const os::Locked locked(lock);
      isAskedFor || freedBytes.load() >= kLeastBytes + dueBytes.load()) {
    warns = sweepLocked();
    for (Arena *arena = Arena::first(); arena; arena = arena->next())
      arena->reviewAll();
    releaseSweptLarge();
  }
  isSweeping = false;
  if (warns)
    report::announce(report::Lapse::Sweep,
                     "sweep=1 cannot pause every thread, or cannot read /proc; until it can, freed "
                     "blocks are reused without a scan");
}

} // namespace

void startSweeps() { sweeper = map::allocateMetadata<Sweeper>(); }

void holdForSweep(const map::Slot &slot, bool isWiped) {
  size_t bytes = slot.slotSize;
  if (!slot.table->isSlab()) {
    emptyLarge(slot.table);
    bytes /= kLargeDiscount;
  } else if (!isWiped) {
    zeroSparingly(slot.table->base.load() + slot.index * bytes, bytes);
  }
  slot.table->states()[slot.index].release(map::kAwaitsSweep);
  if (SECHEAP_LIKELY((uncounted += bytes) < kThreadBytes))
    return;
  const size_t freed = freedBytes.add(uncounted) + uncounted;
  uncounted = 0;
  if (freed >= kLeastBytes + dueBytes.load())
    sweep(false);
}

void sweepNow() { sweep(true); }

SweepCounts sweepCounts() {
  SweepCounts now = counts;
  for (Arena *arena = Arena::first(); arena; arena = arena->next()) {
    arena->forEachSlab([&](Slab &slab) {
      now.heldBytes +=
          slab.slotSize() * countStates(slab.table.states(), slab.stateCount, map::kAwaitsSweep);
    });
  }
  forEachLarge([&](map::SlotTable &table) {
    now.heldBytes += map::awaitsSweep(table.states()->load()) ? table.slotSize.load() : 0;
  });
  return now;
}

void visitSweepLock(os::LockVisitor visit) { visit(lock); }

} // namespace secheap::heap
