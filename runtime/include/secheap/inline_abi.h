// The contract of the checks of loads and stores. Objects read the page map themselves, so its
// layout is baked into them, and the symbols carry its version. An object that was built for
// another version fails to link or load, for want of that symbol.
#pragma once

#include "secheap/abi.h"

namespace secheap::abi::v2 {

// The lookup, which has no branch and is safe for any address. `map` is the symbol's address.
//
//     leaf     = map + root[address >> 31 & (entries - 1)]      64-bit offsets, at map + kRootAt
//     row      = leaf + (address >> 16 & 0x7fff) * 16           {u32 origin, u32 magic, i64 table}
//     position = u32(address) - origin
//     index    = position * magic >> 35
//     state    = *(i32 *)(map + kForeignStateAt + (table + index) * 4)
//
// `n` bytes from the address on lie in a live block if position + n <= u64(state). Zeroes lead to
// the foreign table, whose state is -1, so memory that is not the heap's needs no test of its own.
inline constexpr char kMap[] = "__secheap_map_v2";
inline constexpr unsigned kLeafShift = 31;
inline constexpr unsigned kChunkShift = 16;
inline constexpr uint64_t kLeafRows = uint64_t{1} << (kLeafShift - kChunkShift);
inline constexpr uint64_t kRowBytes = 16;
inline constexpr unsigned kMagicShift = 35;
inline constexpr uint64_t kRootAt = kLeafRows * kRowBytes + 384;
inline constexpr uint64_t kForeignStateAt = kRootAt - 4;

// Linux maps nothing higher unless it is asked to.
constexpr unsigned addressBits(bool isX86) { return isX86 ? 47 : 48; }

// Three 64-bit words lie at these distances from a table's state 0. The slot starts at
// first + index * slotSize, and a live block in it ends at origin + state.
inline constexpr int64_t kOriginAt = -60;
inline constexpr int64_t kFirstAt = -52;
inline constexpr int64_t kSlotSizeAt = -44;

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
inline constexpr char kCheck[] = "__secheap_check_v2";

} // namespace secheap::abi::v2
