#include "heap/run.h"

#include "heap/address_space.h"
#include "heap/guards.h"
#include "map/metadata.h"

namespace secheap::heap {
namespace {

constexpr size_t kLeastRegion = 8 * kMiB;
constexpr size_t kMostRegion = 512 * kMiB;
constexpr size_t kMostStocked = 16;

// One lock serves all stores.
os::Lock lock;
Stream stream;
RunStore *stores;
List<Run, &Run::byAge> idleRuns; // Oldest first.
List<Run, &Run::bySize> spareRecords;
Atomic<size_t> idleBytes;
uint32_t period;
uintptr_t regionCursor;
size_t regionLeft;
size_t regionBytes;

size_t sizeIndexOf(size_t bytes) {
  const size_t chunks = bytes / map::kChunkSize;
  const unsigned shift = chunks <= 8 ? 0 : floorLog2(chunks - 1) - 2;
  return (chunks >> shift) - 1 + size_t{4} * shift;
}

void unmapRestOfRegion() {
  if (regionLeft != 0)
    unmapChunks(regionCursor, regionLeft);
  regionBytes -= regionLeft;
  regionLeft = 0;
}

// Regions grow with the heap, so that their number stays small.
bool startRegion(size_t leastBytes) {
  unmapRestOfRegion();
  const size_t usual = clamp(alignUp(regionBytes / 8, map::kChunkSize), kLeastRegion, kMostRegion);
  for (size_t bytes = max(usual, leastBytes);;
       bytes = max(alignDown(bytes / 4, map::kChunkSize), leastBytes)) {
    if (const uintptr_t base = mapRegion(bytes)) {
      map::assign(base, bytes, map::unusedChunks());
      regionCursor = base;
      regionLeft = bytes;
      regionBytes += bytes;
      return true;
    }
    if (bytes == leastBytes)
      return false;
  }
}

void wake(Run *run) {
  if (!run->idle)
    return;
  run->idle = false;
  idleRuns.remove(run);
  idleBytes.store(idleBytes.load() - run->bytes);
}

void discardOldest() {
  Run *run = idleRuns.front();
  wake(run);
  run->zeroed = os::discard(run->base, run->bytes);
}

} // namespace

// Cuts several runs at once and shuffles them, so that no slab's neighbour can be foreseen.
bool RunStore::stock(size_t bytes) {
  if (regionLeft < bytes && !startRegion(bytes))
    return false;
  if (!known) {
    known = true;
    next = stores;
    stores = this;
  }
  const size_t wanted = min(clamp<size_t>(2 * kMiB / bytes, 2, kMostStocked), regionLeft / bytes);
  Run *made[kMostStocked];
  size_t count = 0;
  for (; count < wanted; count++) {
    Run *run = spareRecords.popFront();
    if (!run && !(run = map::allocateMetadata<Run>()))
      break;
    *run = {};
    run->base = regionCursor;
    run->bytes = bytes;
    run->zeroed = true;
    regionCursor += bytes;
    regionLeft -= bytes;
    const size_t place = stream.get().below(count + 1);
    made[count] = run;
    made[count] = made[place];
    made[place] = run;
  }
  for (size_t i = 0; i < count; i++)
    runs[sizeIndexOf(bytes)].pushBack(made[i]);
  return count != 0;
}

Run *RunStore::take(size_t bytes) {
  SECHEAP_ASSERT(bytes == runBytesFor(bytes) && bytes <= kMostRunBytes);
  const os::Locked locked(lock);
  auto &list = runs[sizeIndexOf(bytes)];
  if (!list.front() && !stock(bytes))
    return nullptr;
  Run *run = list.popFront();
  wake(run);
  return run;
}

void RunStore::give(Run *run) {
  map::assign(run->base, run->bytes, map::freedChunks());
  const os::Locked locked(lock);
  auto &list = runs[sizeIndexOf(run->bytes)];
  if (run->zeroed) {
    list.pushBack(run);
    return;
  }
  list.pushFront(run);
  run->idle = true;
  run->idleSince = period;
  idleRuns.pushBack(run);
  idleBytes.store(idleBytes.load() + run->bytes);
}

size_t idleRunBytes() { return idleBytes.load(); }

void discardIdleRuns(size_t bytes) {
  const os::Locked locked(lock);
  const size_t target = idleBytes.load() - min(bytes, idleBytes.load());
  while (idleBytes.load() > target)
    discardOldest();
}

void ageIdleRuns(uint32_t periods) {
  const os::Locked locked(lock);
  period++;
  while (idleRuns.front() && period - idleRuns.front()->idleSince > periods)
    discardOldest();
}

bool unmapFreeRuns() {
  const os::Locked locked(lock);
  const size_t before = regionBytes;
  unmapRestOfRegion();
  for (RunStore *store = stores; store; store = store->next) {
    for (auto &list : store->runs) {
      while (Run *run = list.popFront()) {
        wake(run);
        forgetGuards(*run);
        unmapChunks(run->base, run->bytes);
        regionBytes -= run->bytes;
        spareRecords.pushFront(run);
      }
    }
  }
  return regionBytes != before;
}

void visitRunLock(os::LockVisitor visit) { visit(lock); }

} // namespace secheap::heap
