#include "report/origins.h"

#include "map/freed_large.h"
#include "map/lookup.h"
#include "options/options.h"

namespace secheap::report {
namespace {

constexpr uint64_t kMixer = 0x9e3779b97f4a7c15;

// A stack's number is the index of its record in `words`. The record's pcs follow it.
struct Record {
  uint32_t next;
  uint16_t count, hash;

  uintptr_t *pcs() { return reinterpret_cast<uintptr_t *>(this + 1); }
};

struct Depot {
  static constexpr unsigned kBucketBits = 16;
  static constexpr size_t kWords = 8 * kMiB;

  Atomic<size_t> used;
  Atomic<uint32_t> buckets[1 << kBucketBits]; // Storing a number releases its record.
  uintptr_t words[kWords];

  Record &record(uint32_t number) { return *reinterpret_cast<Record *>(words + number); }
};

Depot *depot;
Atomic<uint64_t> samplers;
SECHEAP_THREAD_LOCAL uint64_t sampler;

bool matches(Record &record, const Stack &stack, uint16_t hash) {
  bool same = record.hash == hash && record.count == stack.count;
  for (size_t i = 0; same && i < stack.count; i++)
    same = record.pcs()[i] == stack.pcs[i];
  return same;
}

// Two threads that race may each add the same stack, which only costs its space.
SECHEAP_NOINLINE uint32_t numberOfThisStack() {
  Stack stack;
  captureStack(stack);
  if (!depot || stack.count == 0)
    return 0;
  uint64_t hash = 0;
  for (size_t i = 0; i < stack.count; i++)
    hash = ((hash ^ hash >> 32) + stack.pcs[i]) * kMixer;
  Atomic<uint32_t> &bucket = depot->buckets[hash >> (64 - Depot::kBucketBits)];
  const auto shortHash = static_cast<uint16_t>(hash >> 32);
  for (uint32_t number = bucket.acquire(); number != 0; number = depot->record(number).next)
    if (matches(depot->record(number), stack, shortHash))
      return number;

  const size_t number = 1 + depot->used.add(1 + stack.count);
  if (number + 1 + stack.count > Depot::kWords)
    return 0;
  Record &record = depot->record(number);
  record.count = stack.count;
  record.hash = shortHash;
  for (size_t i = 0; i < stack.count; i++)
    record.pcs()[i] = stack.pcs[i];
  do
    record.next = bucket.acquire();
  while (!bucket.compareAndSwap(record.next, number));
  return number;
}

void load(uint32_t number, Stack &stack) {
  if (number == 0 || number + 1 + kMostFrames > Depot::kWords)
    return;
  Record &record = depot->record(number);
  stack.count = min<size_t>(record.count, kMostFrames);
  for (size_t i = 0; i < stack.count; i++)
    stack.pcs[i] = record.pcs()[i];
}

// At random, since a count would fall into step with the program's loops.
bool isSampled() {
  if (SECHEAP_UNLIKELY(sampler == 0))
    sampler = (addressOf(&sampler) + samplers.add(1)) * kMixer;
  sampler = sampler * 6364136223846793005 + 1442695040888963407; // Knuth's MMIX generator.
  return (sampler >> 32) * options->track_origins >> 32 == 0;
}

} // namespace

void startOrigins() {
  depot = pointerTo<Depot>(os::mapAligned(alignUp(sizeof(Depot), os::pageSize()), os::pageSize(),
                                          os::Protection::ReadWrite));
}

void recordAllocation(map::Origin &origin) {
  const uint32_t number = isSampled() ? numberOfThisStack() : 0;
  // Notes that no sampled block has used stay untouched, and so cost no memory.
  if (number == 0 && origin.allocated.load() == 0)
    return;
  origin.freed.store(0);
  origin.allocated.release(number);
}

void recordFree(map::Origin &origin) {
  if (origin.allocated.load() != 0)
    origin.freed.release(numberOfThisStack());
}

void originsOf(uintptr_t address, Origins &origins) {
  origins.allocated.count = origins.freed.count = 0;
  if (!depot)
    return;
  const map::Place place = map::describe(address);
  const map::Slot slot = map::slotAround(place.start);
  const map::Origin *origin = nullptr;
  map::FreedLarge large;
  if (place.start != 0 && slot.start == place.start && slot.table->origins() &&
      place.kind != map::Place::Unused)
    origin = slot.table->origins() + slot.index();
  else if (place.kind != map::Place::Live && map::findFreedLarge(address, large))
    origin = &large.origin;
  if (!origin)
    return;
  load(origin->allocated.acquire(), origins.allocated);
  load(origin->freed.acquire(), origins.freed);
}

} // namespace secheap::report
