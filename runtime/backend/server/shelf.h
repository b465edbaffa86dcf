// The server's record of one slab or large block.
#pragma once

#include "base/list.h"
#include "heap/size_class.h"

namespace secheap::backend::server {

struct Stock;

// Two bits for each of 64 slots. With neither, a slot is in a pool or unusable. With both, it has
// never been used.
struct SlotBits {
  uint64_t free;
  uint64_t out; // With the client.

  uint64_t onlyFree() const { return free & ~out; }
  uint64_t onlyOut() const { return out & ~free; }
  uint64_t fresh() const { return free & out; }
};

struct Shelf {
  enum class Stage : uint8_t {
    Opening, // Its slots are still being described.
    Parked,
    Queued,
  };

  uintptr_t base;
  size_t bytes;
  Stock *stock; // Null for a large block.
  uint64_t reciprocal;
  uint32_t slotSize;
  uint32_t groups; // Of SlotBits.
  uint32_t usable;
  uint32_t freeCount;
  uint32_t freshCount;
  uint32_t cursor; // The group that a scan has got to.
  heap::SizeClass sizeClass;
  Stage stage;
  bool wasUsed; // Since the last audit.
  bool isPurged;
  Link<Shelf> inQueue;
  Link<Shelf> inFresh;
  Link<Shelf> inLedger;

  SlotBits *bits() { return reinterpret_cast<SlotBits *>(this + 1); }
  bool isEmpty() const { return freeCount + freshCount == usable; }
};

// The slabs and the pool of one lane of one channel. The pool follows.
struct Stock {
  struct Slot {
    Shelf *shelf;
    size_t index;
  };

  heap::SizeClass sizeClass;
  uint32_t capacity;
  uint32_t filled;
  List<Shelf, &Shelf::inQueue> queued;
  List<Shelf, &Shelf::inFresh> fresh;

  Slot *pool() { return reinterpret_cast<Slot *>(this + 1); }
};

} // namespace secheap::backend::server
