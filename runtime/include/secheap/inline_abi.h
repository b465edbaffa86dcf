// The contract of the checks of loads and stores. Objects read the page map themselves, so this
// layout is baked into them, and the symbols carry its version. A runtime with another layout keeps
// the old root, with entries that all lead to a table with no live slot: every access then goes to
// the cold function, which is slow but exact.
#pragma once

#include "secheap/abi.h"

namespace secheap::abi::v1 {

// leaf  = root[address >> 32 & 0xffff]     null: not the heap
// table = leaf[address >> 16 & 0xffff]     null: not the heap
// index = ((address - base) & mask) * reciprocal >> 44
// The slot starts at base + index * slotSize. If states[index] > 0 it holds a live block of
// slotSize - states[index] bytes.
inline constexpr char kRoot[] = "__secheap_root_v1";
inline constexpr unsigned kRootShift = 32;
inline constexpr unsigned kLeafShift = 16;
inline constexpr uint64_t kIndexMask = 0xffff;
inline constexpr unsigned kReciprocalShift = 44;

// The 64-bit words of a table. The 16-bit states start at word kStates.
enum TableWord : uint8_t { kBase, kMask, kReciprocal, kSlotSize, kStates = 6 };

// One access, at a constant offset from its group's pointer.
struct Member {
  Site site;
  int32_t offset;
  uint32_t shape; // Its bytes times 2, plus 1 if it writes.
};

// Accesses that share a check. They lie in [low, high), and follow this in the order that they run.
struct Group {
  int32_t low;
  int32_t high;
  uint32_t count;

  const Member *begin() const { return reinterpret_cast<const Member *>(this + 1); }
  const Member *end() const { return begin() + count; }
};

// void (const void *origin, const void *pointer, const Group *, unsigned helpers)
//
// Looks again at a group that failed its inline check; `origin` is what `pointer` derives from. It
// is called through `helpers` frames in the object, which save the caller's registers.
inline constexpr char kCheck[] = "__secheap_check_v1";

} // namespace secheap::abi::v1
