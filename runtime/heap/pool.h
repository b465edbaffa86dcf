// The rule of placement. A pool keeps 2^n free slots of one size class. Each draw takes one of
// them, chosen uniformly, and another free slot fills the gap before the next draw. So every
// allocation has n bits of entropy, however full the heap is.
//
// With draw_kib, the pool keeps 2^n *stretches* instead: free slots that follow each other in a
// slab. A draw takes a whole one, which is then used from a random slot on, in a random direction.
//
// The pool does not know how slots are recorded: the local heap has states, and the heap server
// bits. A `Slab` shows its record through these members:
//
//     Slot                      what is drawn
//     inUsed, inFresh, listing  the pool's own
//     slots(bool fresh)         a view of its free slots, or of those never used, with
//         count                 a multiple of 64
//         maskAt(first)         which of the 64 from there on are such slots
//         take(index)           makes one of them drawn
//         at(index)             the Slot
//     noteTaken(count, fresh)
//     endScan()                 true if enough has been freed meanwhile for another scan
#pragma once

#include "base/list.h"
#include "base/random.h"
#include "heap/settings.h"
#include "map/state_scan.h"

namespace secheap::heap {

// How many free slots make a slab worth a scan. Fewer would cost time, and more would cost memory.
// Stretches are drawn so much more cheaply that they can afford more scans.
inline uint32_t scanThresholdFor(size_t slotSize, uint32_t usable) {
  const uint32_t share = options->draw_kib != 0 ? usable / 64 : usable / 20;
  return slotSize >= kLeastMedium ? 1 : max<uint32_t>(share, 2);
}

// A pool of slots this large gives their pages back when it lies idle for this many periods.
inline constexpr size_t kLeastDrainedSlot = 1 * kKiB;
inline constexpr uint32_t kPeriodsBeforeDrain = 4;

inline constexpr size_t kMostAudited = 1024; // Slabs, in one period.

// Whether a pool that several classes share has grown so far that whoever asked for the last slab
// is likely to be its main user, and is worth a pool of its own.
inline bool outgrowsSharing(size_t slotSize, size_t slabCount, size_t slabsToFill) {
  // Blocks leave a quarter of a shared slot empty, which soon outweighs another pool.
  constexpr size_t kMostGrowth = 512 * kKiB;
  return slabCount > slabsToFill + min(2 * slabsToFill, kMostGrowth / slabBytesFor(slotSize));
}

// Where a slab stands with its pool.
struct Listing {
  uint32_t usedFrom;  // The slot that a scan for free ones has got to.
  uint32_t freshFrom; // No slot from here on has been drawn.
  bool isInUsed;
  bool isInFresh;
};

// All zeroes, with bytesFor() bytes of room, and then start(). Its owner's lock protects it.
template <class Slab> class alignas(16) Pool {
public:
  using Slot = typename Slab::Slot;

  static size_t bytesFor(Entropy entropy) {
    const size_t places = size_t{1} << entropy.bits;
    return sizeof(Pool) + (entropy.slots == 1
                               ? places * sizeof(Slot)
                               : (places + 1) * (sizeof(Stretch) + entropy.slots * sizeof(Index)));
  }

  // A pool that draws each slot may start again: with more bits at any time, and with fewer if
  // empty.
  void start(Entropy entropy) {
    capacity = uint32_t{1} << entropy.bits;
    stretchSlots = entropy.slots;
    for (size_t place = 0; stretchSlots != 1 && place <= capacity; place++)
      stretches()[place].indices =
          reinterpret_cast<Index *>(stretches() + capacity + 1) + place * stretchSlots;
  }

  // For a slab with free slots that are worth a scan, and for one with slots that were never used.
  void addUsed(Slab &slab) {
    SECHEAP_ASSERT(!slab.listing.isInUsed);
    slab.listing.isInUsed = true;
    slab.listing.usedFrom = 0;
    used.pushFront(&slab); // Its slots are the likeliest to be in the cache.
  }
  void addFresh(Slab &slab) {
    SECHEAP_ASSERT(!slab.listing.isInFresh);
    slab.listing.isInFresh = true;
    fresh.pushBack(&slab);
  }

  // For a slab that has no slot in the pool.
  void remove(Slab &slab) {
    if (slab.listing.isInUsed)
      used.remove(&slab);
    if (slab.listing.isInFresh)
      fresh.remove(&slab);
    slab.listing.isInUsed = slab.listing.isInFresh = false;
  }

  // Makes up to `wanted` draws, at most Random::kPieces, and returns how many. Only lack of slabs
  // makes it fewer.
  size_t draw(Slot *out, size_t wanted, Random &random) {
    return stretchSlots == 1 ? drawSlots(out, wanted, random) : drawStretches(out, wanted, random);
  }

  size_t width() const { return capacity; }
  bool drawsEachSlot() const { return stretchSlots == 1; }

  // A class whose slabs dwarf its pool can afford another bit. Once it has shrunk, it is back to
  // pool_kib.
  bool shouldWiden(size_t slotSize, size_t slabCount) const {
    return drawsEachSlot() && floorLog2(capacity) < options->entropy_bits &&
           slabCount * slabBytesFor(slotSize) >= 2 * kSlabsPerPool * capacity * slotSize;
  }
  bool shouldNarrow(size_t slotSize, size_t slabCount) const {
    return floorLog2(capacity) > entropyFor(slotSize, options.value).bits &&
           slabCount * slabBytesFor(slotSize) < kSlabsPerPool / 2 * capacity * slotSize;
  }

  // How many more slots it needs before it can draw at all.
  size_t shortfall() const { return size_t{capacity - filled} * stretchSlots; }

  // Empties the pool, and shows `visit` each slot that was in it. That may remove the slot's slab,
  // once it has seen the last of them.
  template <class Visit> void drain(Visit visit) {
    const size_t count = filled;
    filled = 0;
    for (size_t place = 0; stretchSlots == 1 && place < count; place++)
      visit(slots()[place]);
    for (size_t place = 0; stretchSlots != 1 && place < count; place++)
      for (size_t at = 0; at < stretches()[place].count; at++)
        visit(stretches()[place].slab->slots(false).at(stretches()[place].indices[at]));
    for (Slot slot; left != 0;) {
      follow(&slot, 1);
      visit(slot);
    }
  }

private:
  // A pool may pass pool_kib while its class has this many times its bytes.
  static constexpr size_t kSlabsPerPool = 32;

  using Index = uint16_t;
  struct Stretch {
    Slab *slab;
    Index *indices;
    size_t count;
  };

  Slot *slots() { return reinterpret_cast<Slot *>(this + 1); }
  // After the pool's own comes the one in use.
  Stretch *stretches() { return reinterpret_cast<Stretch *>(this + 1); }

  // Used slots come before new ones, which keeps the heap small and warm.
  Slab *nextSlab() const { return used.front() ? used.front() : fresh.front(); }

  // Takes up to `wanted` slots of nextSlab(), in order, and passes each to `put`.
  template <class Put> SECHEAP_INLINE size_t gather(Slab &slab, size_t wanted, Put put) {
    const bool isFresh = !slab.listing.isInUsed;
    uint32_t &from = isFresh ? slab.listing.freshFrom : slab.listing.usedFrom;
    const auto view = slab.slots(isFresh);
    size_t index = from;
    size_t room = wanted;
    while (room != 0 && index < view.count) {
      const size_t first = alignDown(index, map::kScanWidth);
      uint64_t mask = view.maskAt(first) & UINT64_MAX << (index - first);
      for (; mask != 0 && room != 0; mask &= mask - 1, room--) {
        index = first + __builtin_ctzll(mask);
        view.take(index);
        put(view, index);
      }
      index = first + (mask == 0 ? map::kScanWidth : __builtin_ctzll(mask));
    }
    from = index;
    slab.noteTaken(wanted - room, isFresh);
    if (index == view.count)
      endScan(slab, isFresh);
    return wanted - room;
  }

  SECHEAP_NOINLINE void endScan(Slab &slab, bool isFresh) {
    if (isFresh) {
      fresh.remove(&slab);
      slab.listing.isInFresh = false;
      return;
    }
    used.remove(&slab);
    slab.listing.isInUsed = false;
    if (slab.endScan())
      addUsed(slab);
  }

  SECHEAP_NOINLINE bool fillWithSlots() {
    for (Slab *slab = nullptr; filled < capacity && (slab = nextSlab());)
      filled += gather(*slab, capacity - filled,
                       [next = slots() + filled](const auto &view, size_t index) mutable {
                         *next++ = view.at(index);
                       });
    return filled == capacity;
  }

  size_t drawSlots(Slot *out, size_t wanted, Random &random) {
    if (SECHEAP_UNLIKELY(filled < capacity) && !fillWithSlots())
      return 0;
    const Random::Piece *choices = random.take(wanted);
    size_t made = 0;
    for (Slab *slab = nullptr; made < wanted && (slab = nextSlab());)
      made += gather(*slab, wanted - made,
                     [choice = choices + made, next = out + made, pool = slots(),
                      mask = capacity - 1](const auto &view, size_t index) mutable {
                       Slot &chosen = pool[*choice++ & mask];
                       *next++ = chosen;
                       chosen = view.at(index);
                     });
    return made;
  }

  bool fill(Stretch &stretch) {
    for (stretch.count = 0; stretch.count == 0 && (stretch.slab = nextSlab());)
      stretch.count = gather(*stretch.slab, stretchSlots,
                             [next = stretch.indices](const auto &, size_t index) mutable {
                               *next++ = static_cast<Index>(index);
                             });
    return stretch.count != 0;
  }

  SECHEAP_NOINLINE bool chooseStretch(Random &random) {
    while (filled < capacity && fill(stretches()[filled]))
      filled++;
    Stretch &inUse = stretches()[capacity];
    if (filled < capacity || !fill(inUse))
      return false;
    const Random::Piece *choices = random.take(3);
    Stretch &chosen = stretches()[choices[0] & (capacity - 1)];
    const Stretch filler = inUse;
    inUse = chosen;
    chosen = filler;
    left = inUse.count;
    cursor = choices[1] * inUse.count >> 16;
    step = choices[2] % 2 != 0 ? 1 : inUse.count - 1;
    return true;
  }

  // Hands out the next `count` slots of the stretch in use, which wraps around.
  SECHEAP_INLINE void follow(Slot *out, size_t count) {
    const Stretch inUse = stretches()[capacity];
    const auto view = inUse.slab->slots(false);
    const size_t stride = step;
    size_t at = cursor;
    for (size_t made = 0; made < count; made++) {
      out[made] = view.at(inUse.indices[at]);
      at += stride;
      at -= at >= inUse.count ? inUse.count : 0;
    }
    cursor = at;
    left -= count;
  }

  size_t drawStretches(Slot *out, size_t wanted, Random &random) {
    size_t made = 0;
    while (made < wanted && (left != 0 || chooseStretch(random))) {
      const size_t count = min<size_t>(wanted - made, left);
      follow(out + made, count);
      made += count;
    }
    return made;
  }

  List<Slab, &Slab::inUsed> used;
  List<Slab, &Slab::inFresh> fresh;
  uint32_t capacity;
  uint32_t filled;
  uint32_t stretchSlots;
  // Of the stretch in use.
  uint32_t left;
  uint32_t cursor;
  uint32_t step;
};

} // namespace secheap::heap
