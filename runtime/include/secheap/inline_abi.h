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
// Stack and global objects are looked up alike, as if each of their granules were a slot.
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
// first + index * slotSize, and a live block in it ends at origin + u32(state).
inline constexpr int64_t kOriginAt = -60;
inline constexpr int64_t kFirstAt = -52;
inline constexpr int64_t kSlotSizeAt = -44;

// What becomes of an address. The last two touch no byte.
enum class Use : uint8_t {
  Plain,     // A load or a store.
  Reference, // It is passed by reference, to a function that may have no checks.
  Argument,  // It is passed to libc, whose checks do not know where it came from.
  Kept,      // It lies before its origin, and other code may index from it.
};

// One access, at a constant offset from its group's pointer.
struct Member {
  Site site; // Its flags are the Use, and its first bound is that of kCheckWithin.
  int32_t offset;
  uint32_t shape; // Its bytes times 2, plus 1 if it writes.

  Use use() const { return static_cast<Use>(site.flags); }
};

// Accesses that share a check. They lie in [low, high), and follow this in the order that they run.
struct Group {
  int32_t low;
  int32_t high;
  uint32_t count;

  const Member *begin() const { return reinterpret_cast<const Member *>(this + 1); }
  const Member *end() const { return begin() + count; }
};

// void (const void *origin, const void *pointer, const Group *)
//
// Looks again at a group that failed its inline check; `origin` is what `pointer` derives from. It
// is called through one frame in the object, a *helper* that saves the caller's registers.
inline constexpr char kCheck[] = "__secheap_check_v2";

// void (const void *start, const void *pointer, const Group *, size_t bytes)
//
// The same for accesses to an object or a member whose bounds the compiler saw.
inline constexpr char kCheckWithin[] = "__secheap_check_within_v2";

// An object whose address gets out of the compiler's sight is made known to the runtime. It starts
// a granule, and has the rest of the granule in which it ends to itself.
inline constexpr uint64_t kGranule = 16;

// void (void *start, size_t bytes, uintptr_t tag)
//
// A stack object begins. `tag` is the place of its function's return address, plus 1 if kLeadBytes
// before the object are unused. The runtime writes a *stamp* after it, which names the call.
inline constexpr char kEnter[] = "__secheap_enter_v2";
inline constexpr uint64_t kLeadBytes = 32;
constexpr uint64_t stampAfter(uint64_t end) { return (end + 7) / kGranule * kGranule + 8; }
constexpr uint64_t stampOf(uint64_t tag) { return tag / 8 << 48; }

// void (void *low, size_t bytes)
//
// Whatever lay in these whole granules of the stack has ended.
inline constexpr char kLeave[] = "__secheap_leave_v2";

// void (const Global *first, const Global *end)
//
// A module with stack or global objects is loaded, or unloaded. The linker gathers its array in
// kGlobalsSection. Each global has a lead.
inline constexpr char kAddGlobals[] = "__secheap_add_globals_v2";
inline constexpr char kRemoveGlobals[] = "__secheap_remove_globals_v2";
inline constexpr char kGlobalsSection[] = "secheap_globals_v2";
struct Global {
  int64_t offset; // From here to the object.
  uint64_t bytes;
};

} // namespace secheap::abi::v2
