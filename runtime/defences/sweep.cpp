// A small process is scanned while its threads are paused. Of a larger one the pause only takes a
// snapshot, as fork does, which is scanned while the program runs on. That is sound, since what
// had no pointer at one moment can never get one.
#include "defences/sweep.h"

#include "defences/pointer_scan.h"
#include "defences/verdicts.h"
#include "map/metadata.h"
#include "map/state_scan.h"
#include "os/child.h"
#include "os/sandbox.h"
#include "os/signals.h"
#include "report/lapse.h"

namespace secheap::defences {
namespace {

// A sweep is due when this share of the last one's work has been freed, so that the total cost is
// linear. Each sweep also has a fixed cost, which the least amount pays for.
constexpr size_t kSharePercent = 45;
constexpr size_t kLeastBytes = 2 * kMiB;
constexpr size_t kThreadBytes = 32 * kKiB;
// A held large block takes no memory, only addresses and a mapping.
constexpr size_t kLargeDiscount = 4;
// A snapshot costs the program a fault for each page that it writes next.
constexpr size_t kMostScannedInPause = 64 * kMiB;
// With less held, its pages would add under 2 ms to a snapshot, and cost more to fault in again.
constexpr size_t kLeastThinned = 128 * kMiB;
constexpr size_t kEntriesAtOnce = 1024;
constexpr size_t kFailuresBeforeWarning = 4;

struct Sweeper {
  // Whether the verdicts are open. A child, which must not be able to change them, finds it false.
  Atomic<bool> *isUnderWay;
  PointerScan pointers;
  Verdicts verdicts;
  os::Pause pause;
};

os::Lock lock;
SECHEAP_SEALED os::Sealed<Sweeper *> sealedSweeper = {};
size_t failuresInARow;
bool wasRefused;
bool isThinning;
bool takesSnapshot;
bool snapshotsMissMemory;
long snapshot;             // Its process, until that has ended.
Atomic<size_t> freedBytes; // Since the last sweep began.
Atomic<size_t> dueBytes;   // Beyond kLeastBytes.
SECHEAP_THREAD_LOCAL size_t uncounted;
SECHEAP_THREAD_LOCAL bool isInSweep;

Sweeper &sweeper() { return *sealedSweeper.value; }

void setDue(size_t work) {
  dueBytes.store(max(work / 100 * kSharePercent, kLeastBytes) - kLeastBytes);
}

size_t timesDue() { return freedBytes.load() / (kLeastBytes + dueBytes.load()); }

// False if the kernel would not show all memory.
bool scanAndJudge(PointerScan::Scope scope) {
  PointerScan &pointers = sweeper().pointers;
  sweeper().verdicts.list();
  if (!pointers.scanProcess(scope, sweeper().pause))
    return false;
  sweeper().verdicts.judge(
      {pointers.work(), scope == PointerScan::Snapshot && pointers.missedMemory()});
  return true;
}

bool workInPause(const os::Pause &pause) {
  if (!takesSnapshot)
    return scanAndJudge(PointerScan::Everything);
  if (!sweeper().pointers.scanProcess(PointerScan::BesideSnapshot, pause))
    return false;
  snapshot =
      max<long>(os::startCopy([] { scanAndJudge(PointerScan::Snapshot); }, pause.isInHelper), 0);
  return snapshot != 0 || scanAndJudge(PointerScan::Deferred);
}

// Its caller has put the registers on the stack.
SECHEAP_NOINLINE os::Paused pauseAndScan() {
  sweeper().pointers.prepare(addressOf(__builtin_frame_address(0)), sweeper().verdicts.memory());
  sweeper().pause.seeRegisters = [](Range copy) { sweeper().pointers.scan(copy); };
  sweeper().pause.work = workInPause;
  return os::runPaused(sweeper().pause);
}

SECHEAP_NOINLINE void begin() {
  __builtin_unwind_init();
  const bool isShared = sweeper().verdicts.open();
  snapshot = 0;
  sweeper().isUnderWay->store(true);
  freedBytes.store(0);
  wasRefused = false;
  if (!os::maySurvive({SYS_rt_sigprocmask, SYS_openat, SYS_read, SYS_pread64, SYS_close, SYS_gettid,
                       SYS_process_vm_readv}))
    return;
  takesSnapshot = isShared && !snapshotsMissMemory && os::mayHaveChildren() &&
                  os::maySurvive({SYS_nanosleep}) && os::residentBytes() > kMostScannedInPause;
  // A handler of the program's could move a pointer.
  const os::BlockedSignals blocked;
  heap::visitLocks(os::kLockEach);
  const bool heldAll = os::holdsEveryLock;
  os::holdsEveryLock = true;
  const uint64_t start = heap::settings->clock.nanoseconds();
  wasRefused = pauseAndScan() == os::Paused::Refused;
  const uint64_t took = heap::settings->clock.nanoseconds() - start;
  sweepTotals.pausedNanoseconds += took;
  sweepTotals.longestPause = max(sweepTotals.longestPause, took);
  const Range shared = sweeper().verdicts.memory();
  os::keepFromChildren(shared.low, shared.bytes());
  os::holdsEveryLock = heldAll;
  heap::visitLocks(os::kUnlockEach);
}

// Takes the sweep that is under way a short step further, or to its end.
void advance(bool toEnd) {
  if (!sweeper().isUnderWay->load() || (snapshot != 0 && !os::hasEnded(snapshot, toEnd)))
    return;
  snapshot = 0;
  Verdicts &verdicts = sweeper().verdicts;
  const Verdicts::Summary *summary = verdicts.summary();
  if (summary && !summary->missedMemory) {
    setDue(summary->work);
    if (!verdicts.apply(toEnd ? SIZE_MAX : kEntriesAtOnce))
      return;
    sweepTotals.sweeps++;
    failuresInARow = 0;
  } else {
    snapshotsMissMemory |= summary != nullptr;
    sweepTotals.failed++;
    failuresInARow++;
    setDue(heap::shedHeld());
  }
  verdicts.close();
  sweeper().isUnderWay->store(false);
}

// The frames of a sweep are scanned, for the registers that they save. Their other words must not
// show what earlier calls of malloc and free have left on the stack.
SECHEAP_NOINLINE void clearStackBelow() {
  volatile uintptr_t words[256];
  for (volatile uintptr_t &word : words)
    word = 0;
}

// Runs `step` under the lock, unless this thread is in one: a signal handler or a report may free.
template <class Step> SECHEAP_NOINLINE void takeStep(bool mustWait, Step step) {
  if (isInSweep)
    return;
  isInSweep = true;
  bool warns = false;
  if (mustWait ? (lock.lock(), true) : lock.tryLock()) {
    const size_t failures = failuresInARow;
    step();
    warns = failures < kFailuresBeforeWarning && failuresInARow >= kFailuresBeforeWarning;
    lock.unlock();
  }
  isInSweep = false;
  if (FixedText<192> line; warns)
    report::announce(
        report::Lapse::Sweep,
        line.add("sweep=1 cannot ")
            .add(wasRefused ? "trace the process" : "read /proc, or pause every thread")
            .add("; until it can, freed blocks give back their pages but keep their "
                 "addresses")
            .text());
}

void keepUp() {
  advance(false);
  if (timesDue() == 0)
    return;
  if (!sweeper().isUnderWay->load()) {
    if (!isThinning && dueBytes.load() > kLeastThinned) {
      heap::beginThinning();
      isThinning = true;
    }
    if (isThinning && !heap::thin())
      return;
    isThinning = false;
    begin();
    advance(snapshot == 0);
  } else if (const timespec nap = {0, 500'000}; snapshot != 0) {
    // Threads that free faster than a snapshot is scanned are slowed, which bounds what is held.
    os::call(SYS_nanosleep, &nap, 0);
  }
}

} // namespace

bool startSweeps() {
  auto *made = map::allocateMetadata<Sweeper>();
  const uintptr_t page = os::mapGuarded(os::pageSize());
  if (!made || page == 0 || !os::wipeOnFork(page, os::pageSize())) {
    report::announce(report::Lapse::Sweep, "sweep=1 needs Linux 4.14 and some memory, and is off");
    return false;
  }
  made->isUnderWay = pointerTo<Atomic<bool>>(page);
  sealedSweeper.value = made;
  return true;
}

void holdForSweep(map::SlotTable &table, Atomic<map::State> &record) {
  size_t bytes = table.slotSize.load();
  if (!table.isSlab()) {
    heap::emptyLarge(table);
    bytes /= kLargeDiscount;
  }
  record.release(map::kAwaitsSweep);
  if (SECHEAP_LIKELY((uncounted += bytes) < kThreadBytes))
    return;
  freedBytes.add(uncounted);
  uncounted = 0;
  if (sweeper().isUnderWay->load() || timesDue() != 0) {
    clearStackBelow();
    takeStep(timesDue() >= 2, [] { keepUp(); });
  }
}

void sweepNow() {
  clearStackBelow();
  takeStep(true, [] {
    advance(true);
    begin();
    advance(true);
  });
}

void runBetweenSweeps(void (*run)(uintptr_t), uintptr_t argument) {
  if (!isSweeping())
    return run(argument);
  takeStep(true, [&] {
    advance(true);
    run(argument);
  });
}

SweepCounts sweepTotals;

SweepCounts sweepCounts() {
  SweepCounts now = sweepTotals;
  heap::forEachTable([&](map::SlotTable &table) {
    now.heldBytes +=
        table.slotSize.load() *
        (table.isSlab() ? map::countHeld(table) : map::awaitsSweep(table.stateZero.load()));
  });
  return now;
}

void visitSweepLock(os::LockVisitor visit) { visit(lock); }

} // namespace secheap::defences
