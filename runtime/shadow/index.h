// The record of the blocks that another allocator has placed. It takes no lock.
#pragma once

#include "map/lookup.h"
#include "os/memory.h"
#include "os/sealed.h"

namespace secheap::shadow::index {

using map::kAddressBits;
using map::kUnbounded;
using map::Place;

// How the allocator lays blocks out.
enum class Layout : uint8_t {
  Off,     // Nothing is on record.
  Padded,  // Blocks start at multiples of 16, and at least one byte after each is its own.
  Chunked, // glibc's: 32 bytes or more apart, with a header before each.
};

struct Geometry {
  Layout layout;
  uint8_t shift;   // Of a granule: see span.h.
  uint8_t padding; // The bytes after a block that are always its own.
  uintptr_t breakStart;
  Atomic<uint8_t> *arenas; // A bit for each kArenaBytes.
};
extern SECHEAP_HIDDEN os::Sealed<Geometry> geometry;

struct Block {
  uintptr_t start;
  size_t size;
  // The low three bits are kept, and fifteen more if the block owns pages.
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

// A block that overlaps is added too, and `other` is then the start of a live one that it meets.
Added add(const Block &block, uintptr_t &other);

// These ask about exactly that start. quick.h removes blocks.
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
