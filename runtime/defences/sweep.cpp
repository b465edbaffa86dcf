#include "defences/sweep.h"

#include "defences/marker.h"
#include "map/metadata.h"
#include "map/state_scan.h"
#include "os/signals.h"
#include "report/lapse.h"

namespace secheap::defences {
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
SECHEAP_THREAD_LOCAL bool isInSweep;

// Frees what is not marked, and clears the marks. Without a scan it frees all that is held, and
// other threads go on meanwhile.
void settleAll(bool wasScanned) {
  heap::forEachTable([&](map::SlotTable &table) {
    auto settle = [&](Atomic<map::State> &record) {
      const map::State freed = table.isSlab() ? map::kFree : map::kSwept;
      if (const map::State state = record.acquire(); map::awaitsSweep(state))
        record.store(wasScanned && state == map::kPointedTo ? map::kAwaitsSweep : freed);
    };
    if (!table.isSlab())
      return settle(table.stateZero);
    for (size_t first = 0; first < table.slotCount; first += map::kScanWidth) {
      Atomic<map::State> *states = table.states() + first;
      for (uint64_t held = map::matchStates(states, map::kAwaitsSweep) |
                           map::matchStates(states, map::kPointedTo);
           held != 0; held &= held - 1)
        settle(states[__builtin_ctzll(held)]);
    }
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
  heap::visitLocks(os::kLockEach);
  os::visitSealLock(os::kLockEach); // The first pause by signal changes the configuration.
  const bool heldAll = os::holdsEveryLock;
  os::holdsEveryLock = true;
  freedBytes.store(0);

  const uint64_t start = heap::settings->clock.nanoseconds();
  const bool isDone = markAndSettle();
  const uint64_t took = heap::settings->clock.nanoseconds() - start;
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
  os::visitSealLock(os::kUnlockEach);
  heap::visitLocks(os::kUnlockEach);
  return givesUp;
}

// The frames of a sweep are scanned, for the registers that they save. Their other words must not
// show what earlier calls of malloc and free have left on the stack.
SECHEAP_NOINLINE void clearStackBelow() {
  volatile uintptr_t words[256];
  for (volatile uintptr_t &word : words)
    word = 0;
}

SECHEAP_NOINLINE void sweep(bool isAskedFor) {
  if (isInSweep) // A signal handler has interrupted it.
    return;
  isInSweep = true;
  bool warns = false;
  // Threads that free meanwhile wait here, which bounds what is held.
  if (const os::Locked locked(lock);
      isAskedFor || freedBytes.load() >= kLeastBytes + dueBytes.load()) {
    warns = sweepLocked();
    heap::reviewAll();
  }
  isInSweep = false;
  if (warns)
    report::announce(report::Lapse::Sweep,
                     "sweep=1 cannot pause every thread, or cannot read /proc; until it can, freed "
                     "blocks are reused without a scan");
}

} // namespace

void startSweeps() { sweeper = map::allocateMetadata<Sweeper>(); }

void holdForSweep(map::SlotTable &table, Atomic<map::State> &record) {
  size_t bytes = table.slotSize.load();
  if (!table.isSlab()) {
    heap::emptyLarge(table);
    bytes /= kLargeDiscount;
  }
  record.release(map::kAwaitsSweep);
  if (SECHEAP_LIKELY((uncounted += bytes) < kThreadBytes))
    return;
  const size_t freed = freedBytes.add(uncounted) + uncounted;
  uncounted = 0;
  if (freed >= kLeastBytes + dueBytes.load()) {
    clearStackBelow();
    sweep(false);
  }
}

void sweepNow() {
  clearStackBelow();
  sweep(true);
}

SweepCounts sweepCounts() {
  SweepCounts now = counts;
  heap::forEachTable([&](map::SlotTable &table) {
    now.heldBytes +=
        table.slotSize.load() * (table.isSlab() ? map::countStates(table, map::kAwaitsSweep)
                                                : map::awaitsSweep(table.stateZero.load()));
  });
  return now;
}

void visitSweepLock(os::LockVisitor visit) { visit(lock); }

} // namespace secheap::defences
