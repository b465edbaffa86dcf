#include "map/pieces.h"

#include "base/bit_tree.h"
#include "map/debugger.h"
#include "map/metadata.h"

namespace secheap::map {
namespace {

constexpr size_t kBuckets = 1 << 14;
constexpr int kAttempts = 4; // Of a reader, which may not wait.

// A record serves blocks of up to `capacity` bytes for life, so that a stale reader stays inside
// it. Its words follow: the places where a part begins, and two bits for what begins at each place.
struct Carving {
  Atomic<Carving *> next;  // In its bucket, or among the spares. Storing it releases the record.
  Atomic<uintptr_t> start; // 0 while it is spare.
  Atomic<size_t> size;
  Atomic<uint32_t> version; // Odd while it changes.
  State liveState;
  size_t capacity;

  static size_t bytesFor(size_t capacity) {
    return sizeof(Carving) + (BitTree::wordsFor(capacity) + capacity / 32) * sizeof(BitTree::Word);
  }
  BitTree::Word *words() { return reinterpret_cast<BitTree::Word *>(this + 1); }
  BitTree cuts() { return {words(), capacity}; }
  BitTree::Word &partsAround(size_t at) { return words()[BitTree::wordsFor(capacity) + at / 32]; }

  Part partFrom(size_t cut) {
    return static_cast<Part>(partsAround(cut).load() >> cut % 32 * 2 & 3);
  }
  Part partAt(size_t offset) { return partFrom(cuts().atOrBefore(offset)); }

  void cut(size_t at, Part part) {
    BitTree::Word &word = partsAround(at);
    const size_t shift = at % 32 * 2;
    word.store((word.load() & ~(uint64_t{3} << shift)) | uint64_t{static_cast<uint8_t>(part)}
                                                             << shift);
    cuts().add(at);
  }
  void removeCuts(size_t from, size_t to) {
    for (size_t at = from; (at = cuts().atOrAfter(at)) < to;)
      cuts().remove(at);
  }

  void set(size_t from, size_t to, Part part) {
    const Part after = to < size.load() ? partAt(to) : Part::Gap;
    const auto joins = [&](Part other) { return other == part && part != Part::Piece; };
    removeCuts(from, to + 1);
    if (from == 0 || !joins(partAt(from - 1)))
      cut(from, part);
    if (to < size.load() && !joins(after))
      cut(to, after);
  }

  // False if it has changed meanwhile.
  bool describe(uintptr_t block, size_t offset, Place &place) {
    const uint32_t before = version.acquire();
    const size_t bytes = size.load();
    const size_t from = cuts().atOrBefore(min(offset, bytes - 1));
    if (before % 2 != 0 || from == BitTree::kNone || start.load() != block)
      return false;
    const Part part = partFrom(from);
    const size_t earlier = from != 0 ? cuts().atOrBefore(from - 1) : BitTree::kNone;
    if (part <= Part::Piece)
      place = {Place::Live, block + from, min(cuts().atOrAfter(from + 1), bytes) - from,
               offset - from};
    else if (part == Part::Gap && earlier != BitTree::kNone && partFrom(earlier) <= Part::Piece)
      place = {Place::Live, block + earlier, from - earlier, offset - earlier};
    else
      place = part == Part::Gap ? Place{Place::Unused} : Place{Place::Freed};
    __atomic_thread_fence(__ATOMIC_ACQUIRE); // Orders those loads before the version's.
    return version.load() == before;
  }

  template <class Change> void change(Change apply) {
    version.store(version.load() + 1);
    __atomic_thread_fence(__ATOMIC_RELEASE); // Orders the version before the change.
    apply();
    version.release(version.load() + 1);
  }
};

os::Lock lock;
// Made before the first state is kCarved, which releases them.
__attribute__((used)) Atomic<Atomic<Carving *> *> buckets asm("secheap_carvings");
SECHEAP_SHOW_DEBUGGER(4, "secheap_carvings");
SECHEAP_BULKY Carving *spares[kAddressBits + 1]; // By the logarithm of their capacity.

Atomic<Carving *> &bucketOf(uintptr_t start) {
  return buckets.load()[(start * kHashFactor >> 32) % kBuckets];
}

// Without the lock it may miss one, by following a record that has just left.
Carving *find(uintptr_t start) {
  Carving *each = bucketOf(start).acquire();
  while (each && each->start.load() != start)
    each = each->next.acquire();
  return each;
}

// A large block's positions may start at 0, where kCarved would pass for an end.
void shiftPositions(const Slot &slot, int by) {
  if (Row &row = rowAt(slot.start); !slot.table->isSlab())
    row.scale.store(static_cast<uint32_t>(row.scale.load() - by));
}

// The caller of these two holds the lock.
void retire(Carving &carving) {
  Atomic<Carving *> *link = &bucketOf(carving.start.load());
  while (link->load() != &carving)
    link = &link->load()->next;
  link->release(carving.next.load());
  carving.change([&] {
    carving.start.store(0);
    carving.removeCuts(0, carving.capacity);
  });
  Carving *&first = spares[floorLog2(carving.capacity)];
  carving.next.release(first);
  first = &carving;
}

Carving *begin(const Slot &slot) {
  if (!buckets.load())
    buckets.store(allocateMetadata<Atomic<Carving *>>(kBuckets));
  if (!buckets.load())
    return nullptr;
  const size_t capacity = ceilPowerOfTwo(max<size_t>(slot.blockSize, 64));
  Carving *&spare = spares[floorLog2(capacity)];
  auto *made =
      spare ? spare : static_cast<Carving *>(allocateMetadataBytes(Carving::bytesFor(capacity)));
  if (!made)
    return nullptr;
  spare = made->next.load();
  made->capacity = capacity;
  made->liveState = slot.state;
  made->change([&] {
    made->start.store(slot.start);
    made->size.store(slot.blockSize);
    made->cut(0, Part::Open);
  });
  made->next.release(bucketOf(slot.start).load());
  bucketOf(slot.start).release(made);
  if (!slot.record->compareAndSwap(slot.state, kCarved)) {
    retire(*made);
    return nullptr;
  }
  shiftPositions(slot, kLeastLive);
  return made;
}

} // namespace

void carve(uintptr_t start, size_t bytes, Part part) {
  if (bytes == 0 || !isInReach(start) || !tableAt(start))
    return;
  const os::Locked locked(lock);
  const Slot slot = withSize(slotAround(start));
  const size_t offset = start - slot.start;
  if (!slot.holdsBlock() || offset >= slot.blockSize || (slot.live() && part == Part::Open))
    return;
  if (Carving *carving = slot.live() ? begin(slot) : find(slot.start))
    carving->change(
        [&] { carving->set(offset, offset + min(bytes, slot.blockSize - offset), part); });
}

Slot withSize(Slot slot) {
  if (slot.state != kCarved)
    return slot;
  for (int attempt = 0; attempt < kAttempts; attempt++) {
    if (const Carving *carving = find(slot.start)) {
      slot.blockSize = carving->size.load();
      return slot;
    }
  }
  slot.state = kClaimed; // It is being freed.
  return slot;
}

Slot join(const Slot &slot) {
  if (slot.state != kCarved)
    return slot;
  const os::Locked locked(lock);
  if (Carving *carving = find(slot.start)) {
    shiftPositions(slot, -kLeastLive);
    slot.record->release(carving->liveState);
    retire(*carving);
  }
  return slotOf(*slot.table, *slot.record, slot.record->acquire(), slot.start);
}

Place describePiece(const Slot &slot, uintptr_t address) {
  Place place;
  for (int attempt = 0; attempt < kAttempts; attempt++)
    if (Carving *carving = find(slot.start);
        carving && carving->describe(slot.start, address - slot.start, place))
      return place;
  // The writer may be what a signal has interrupted. The whole slot refuses nothing that is right.
  return {Place::Live, slot.start, slot.slotSize, address - slot.start};
}

void visitPieceLock(os::LockVisitor visit) { visit(lock); }

} // namespace secheap::map
