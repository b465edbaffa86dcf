// The record of the blocks that another allocator has placed. It takes no lock.
#pragma once

#include "map/lookup.h"
#include "os/memory.h"
#include "os/sealed.h"

namespace secheap::shadow::index {

using map::kAddressBits;
using map::kUnbounded;
using map::Place;

// How the allocator lays blocks out. They start at multiples of 16, and 32 bytes or more apart.
enum class Layout : uint8_t {
  Off,     // Nothing is on record.
  Padded,  // At least one byte after each block is its own.
  Chunked, // glibc's, with a header before each.
};

// The bytes after a block that are always its own.
constexpr uint8_t paddingOf(Layout layout) { return layout == Layout::Chunked ? 8 : 1; }

struct Geometry {
  Layout layout;
  uint8_t padding;
  uintptr_t breakStart;
  Atomic<uint8_t> *arenas; // A bit for each kArenaBytes.
};
extern SECHEAP_HIDDEN os::Sealed<Geometry> geometry;

// In the note of a block that owns pages: not even one byte after it is its own.
inline constexpr uint32_t kEndsItsPages = 1 << 30;

struct Block {
  uintptr_t start;
  size_t size;
  // Three bits, or up to 31 if the block owns pages.
  uint32_t note = 0;
  bool ownsPages = false; // It has a mapping of its own.
};

// Maps the index's roots. False if there is no memory.
bool reserve();

// `breakStart` is where a heap begins that owns all up to the program break, or 0.
void start(Layout layout, uintptr_t breakStart);

// From now on the memory below the break may be anyone's.
void forgetBreak();

// From now on no address is in the heap.
void abandon();
SECHEAP_INLINE bool isOn() { return geometry->layout != Layout::Off; }

enum class Added : uint8_t { Done, Overlaps, NoMemory };

// A block that overlaps is not added, and `other` is then the start of a live one that it meets.
Added add(const Block &block, uintptr_t &other);
// Adds such a block after all, in the place of those that it meets. False if there is no memory.
bool replace(const Block &block);

// These ask about exactly that start. Of two racing removals, one fails.
bool remove(uintptr_t start, Block &removed);
bool find(uintptr_t start, Block &found);
bool wasRemoved(uintptr_t start);

// The 64 MiB around the address are the allocator's for good.
void addArena(uintptr_t address);
bool isInArena(uintptr_t address);
inline constexpr size_t kArenaBytes = 64 * kMiB;

// As map::describe, and its room.
Place describe(uintptr_t address);
SECHEAP_KEEPS_REGISTERS size_t roomAt(uintptr_t address);

struct Totals {
  size_t blocks;
  size_t bytes;
  size_t indexBytes;
};
Totals measure();

} // namespace secheap::shadow::index
