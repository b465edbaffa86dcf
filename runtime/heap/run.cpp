#include "heap/run.h"

#include "heap/address_space.h"
#include "heap/gauges.h"
#include "heap/guards.h"
#include "map/metadata.h"

namespace secheap::heap {
namespace {

constexpr size_t kLeastRegion = kMiB; // Too small for a huge page.
constexpr size_t kMostRegion = 512 * kMiB;
constexpr size_t kMostCut = 16;

// Where the runs of one size come from.
struct Source {
  uintptr_t cursor;
  size_t left;   // In the latest region.
  size_t mapped; // In all.
};

// One lock serves all stores.
os::Lock lock;
RunStore *stores;
Source sources[kRunSizes];
List<Run, &Run::byAge> idleRuns; // Oldest first.
List<Run, &Run::bySize> spareRecords;
uint32_t period;

size_t sizeIndexOf(size_t bytes) { return floorLog2(bytes / map::kChunkSize); }

// Small regions leave a far access little to hit, but each is a mapping. So they grow with the
// heap, slowly: a terabyte takes some 4,400. Without guards, room for huge pages matters more.
bool startRegion(Source &source, size_t runBytes) {
  // The first are smaller still, since mlockall counts them against a limit of 8 MiB.
  const size_t least = source.mapped < 2 * kMiB ? kLeastRegion / 2 : kLeastRegion;
  size_t all = 0;
  for (const Source &each : sources)
    all += each.mapped;
  const size_t grown = options->guard_percent != 0 ? all / 512 : source.mapped / 4;
  const size_t usual = alignUp(clamp(grown, least, kMostRegion), runBytes);
  for (size_t bytes = usual;; bytes = alignUp(bytes / 4, runBytes)) {
    if (const uintptr_t base = mapRegion(bytes, runBytes)) {
      if (bytes > kLeastRegion && runBytes > slabBytesFor(kLeastMedium / 2))
        os::refuseHugePages(base, bytes); // Medium slabs are used sparsely.
      map::assign(base, bytes, map::unusedChunks());
      source = {base, bytes, source.mapped + bytes};
      return true;
    }
    if (bytes == runBytes)
      return false;
  }
}

void wake(Run *run) {
  if (!run->idle)
    return;
  run->idle = false;
  idleRuns.remove(run);
  gauges.idleRunBytes.store(gauges.idleRunBytes.load() - run->bytes);
}

void discardOldest(bool isEarly) {
  Run *run = idleRuns.front();
  wake(run);
  run->zeroed = run->discard(0, run->bytes);
  run->wasMissed = isEarly;
  run->since = period;
}

} // namespace

void Run::populate() const {
  forEachOpen(0, bytes, [](Range pages) { os::populate(pages.low, pages.bytes()); });
}

bool Run::discard(size_t from, size_t to) const {
  if (settings->demands.wipes) // The evidence would go with them.
    forEachOpen(from, to, noteWritten);
  return os::discard(base + from, to - from);
}

// Cuts several runs at once and shuffles them, so that no slab's neighbour can be foreseen.
bool RunStore::cutMore(size_t bytes) {
  Source &source = sources[sizeIndexOf(bytes)];
  if (source.left == 0 && !startRegion(source, bytes))
    return false;
  if (!known) {
    known = true;
    next = stores;
    stores = this;
  }
  const size_t wanted = min(clamp<size_t>(kLeastRegion / bytes, 2, kMostCut), source.left / bytes);
  Run *made[kMostCut];
  size_t count = 0;
  for (; count < wanted; count++) {
    Run *run = spareRecords.popFront();
    if (!run && !(run = map::allocateMetadata<Run>()))
      break;
    *run = {};
    run->base = source.cursor;
    run->bytes = bytes;
    run->zeroed = true;
    source.cursor += bytes;
    source.left -= bytes;
    const size_t place = randomBelow(count + 1);
    made[count] = run;
    made[count] = made[place];
    made[place] = run;
  }
  for (size_t i = 0; i < count; i++)
    runs[sizeIndexOf(bytes)].pushBack(made[i]);
  return count != 0;
}

Run *RunStore::take(size_t bytes) {
  SECHEAP_ASSERT(isPowerOfTwo(bytes) && sizeIndexOf(bytes) < kRunSizes);
  const os::Locked locked(lock);
  auto &list = runs[sizeIndexOf(bytes)];
  if (!list.front() && !cutMore(bytes))
    return nullptr;
  Run *run = list.popFront();
  wake(run);
  run->wasMissed &= period - run->since <= 1;
  return run;
}

void RunStore::give(Run *run) {
  SECHEAP_ASSERT(!run->idle);
  map::assign(run->base, run->bytes, map::freedChunks());
  const os::Locked locked(lock);
  auto &list = runs[sizeIndexOf(run->bytes)];
  run->wasMissed = false;
  run->wasUsed = true;
  if (run->zeroed) {
    list.pushBack(run);
    return;
  }
  list.pushFront(run);
  run->idle = true;
  run->since = period;
  idleRuns.pushBack(run);
  gauges.idleRunBytes.store(gauges.idleRunBytes.load() + run->bytes);
}

void forsakeRun(Run *run) {
  map::assign(run->base, run->bytes, map::freedChunks());
  run->discard(0, run->bytes);
  const os::Locked locked(lock);
  spareRecords.pushFront(run);
}

void discardIdleRuns(size_t bytes, const Deadline &deadline) {
  const os::Locked locked(lock);
  const size_t target = gauges.idleRunBytes.load() - min(bytes, gauges.idleRunBytes.load());
  while (gauges.idleRunBytes.load() > target && !deadline.hasPassed())
    discardOldest(true);
}

void ageIdleRuns(uint32_t periods) {
  const os::Locked locked(lock);
  period += periods;
}

bool discardOldRuns(uint32_t periods, const Deadline &deadline) {
  const os::Locked locked(lock);
  while (idleRuns.front() && period - idleRuns.front()->since > periods) {
    if (deadline.hasPassed())
      return false;
    discardOldest(false);
  }
  return true;
}

void unmapFreeRuns() {
  const os::Locked locked(lock);
  auto unmap = [&](Source &source, uintptr_t base, size_t bytes) {
    unmapChunks(base, bytes);
    source.mapped -= bytes;
  };
  for (Source &source : sources) {
    if (source.left != 0)
      unmap(source, source.cursor, source.left);
    source.left = 0;
  }
  for (RunStore *store = stores; store; store = store->next) {
    for (auto &list : store->runs) {
      while (Run *run = list.popFront()) {
        wake(run);
        if (run->guarded)
          forgetGuards({run->base, run->base + run->bytes});
        unmap(sources[sizeIndexOf(run->bytes)], run->base, run->bytes);
        spareRecords.pushFront(run);
      }
    }
  }
}

// The caller holds the lock.
template <class Visit> void forEachFreeRun(Visit visit) {
  for (RunStore *store = stores; store; store = store->next)
    for (auto &list : store->runs)
      list.forEach(visit);
}

void populateFreeRuns() {
  const os::Locked locked(lock);
  for (const Source &source : sources)
    os::populate(source.cursor, source.left);
  forEachFreeRun([](const Run &run) { run.populate(); });
}

uintptr_t findWrittenInRuns() {
  const os::Locked locked(lock);
  forEachFreeRun(
      [](const Run &run) { run.forEachOpen(0, run.wasUsed ? run.bytes : 0, noteWritten); });
  return takeWritten();
}

void visitRunLock(os::LockVisitor visit) { visit(lock); }

} // namespace secheap::heap
