// The record of every block, in the server. Its arguments come from the client, and may be
// anything.
#pragma once

#include "backend/server/protocol.h"
#include "backend/server/shelf.h"
#include "base/random.h"

namespace secheap::backend::server {

// Zeroed, aligned and never freed; null if there is no memory.
using Allocate = void *(*)(size_t bytes);

class Ledger {
public:
  static constexpr size_t kMostDraws = 64;

  // For a ledger that is all zeroes.
  void start(const Shared &memory, Allocate source) {
    shared = memory;
    allocate = source;
  }

  // Null if there is no memory.
  Stock *makeStock(heap::SizeClass sizeClass);

  Verdict addLarge(uintptr_t base, size_t bytes);
  Verdict openSlab(Stock &stock, uintptr_t base, Shelf *&opened);
  // Takes the next slots of an opening slab. True if they were its last.
  static bool describe(Shelf &shelf, uint32_t planes);

  Verdict free(uintptr_t address);

  // Makes up to `wanted` draws, and returns how many. Only lack of slots makes it fewer.
  static size_t draw(Stock &stock, uint64_t *out, size_t wanted, Random &random);

  // Makes the pooled slots free again.
  void drain(Stock &stock);

  // Has slabs that lie idle released or purged; with `fully`, all that can be.
  void audit(bool fully);

private:
  using ShelfList = List<Shelf, &Shelf::inLedger>;

  Shelf **entryAt(uintptr_t address, bool makes);
  Verdict enter(uintptr_t base, size_t bytes, heap::SizeClass sizeClass, Shelf *&entered);
  void strike(Shelf &shelf);
  void markFree(Shelf &shelf, size_t index);
  bool release(Shelf &shelf);
  bool purge(Shelf &shelf) const;
  bool order(Order kind, uintptr_t from, uintptr_t to) const;

  Shared shared;
  Allocate allocate;
  Shelf ***root;   // As the page map.
  ShelfList slabs; // The next to be audited first.
  size_t slabCount;
  ShelfList spare[heap::kNoClass + 1];
};

} // namespace secheap::backend::server
