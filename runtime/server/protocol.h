// The memory that a client and its server share, and the words that they write in it.
//
// The client writes two *mirrors*, which lie at unrelated addresses and must agree. The server
// writes the *replies*, which the client can only read. Threads take turns at a few *channels*; the
// last channel carries large blocks alone, so that their messages have one order.
#pragma once

#include "heap/heap.h"
#include "map/page_map.h"
#include "server/pace.h"

namespace secheap::server {

inline constexpr size_t kChannelsPerProcessor = 2;
inline constexpr size_t kMostChannels = 32;
inline constexpr uint32_t kMessageRing = 4096;
inline constexpr uint32_t kDrawRing = Pace::kMostDepth;
inline constexpr uint32_t kOrderRing = 2048;
inline constexpr size_t kSlotsPerMessage = 16;
inline constexpr unsigned kOrderUnitShift = 12;

// Every word has a kind in its top four bits, and two fields below.
struct Word {
  static constexpr unsigned kKindShift = 60;

  uint64_t bits;

  template <class Kind>
  static constexpr Word of(Kind kind, uint64_t high, uint64_t low, unsigned lowBits) {
    return {uint64_t{static_cast<uint8_t>(kind)} << kKindShift | high << lowBits | low};
  }
  template <class Kind> constexpr Kind kind() const { return Kind(bits >> kKindShift); }
  constexpr uint64_t high(unsigned lowBits) const { return bits << 4 >> 4 >> lowBits; }
  constexpr uint64_t low(unsigned lowBits) const { return bits & ((uint64_t{1} << lowBits) - 1); }
};

// From the client. Each is (high, low).
enum class Message : uint8_t {
  Free,   // (0, address), as the 60 bits of both.
  Want,   // (lane and above it how many draws should wait, how many of its draws are used up).
  Return, // (lane, the same). The others will never be used.
  Slab,   // (lane, its first chunk). States follows, and then Slots for all its slots.
  States, // (0, the address of the slab's states, and Offer::kUntouched), as the 60 bits of both.
  Slots,  // (0, the next 16 slots: a plane of `free` bits, and above it one of `out` bits).
  Large,  // (chunks, its first chunk).
  Audit,  // (0, 1 to give back all that can be).
};
inline constexpr unsigned kMessageLowBits = 32;
inline constexpr unsigned kLaneBits = 16;

constexpr Word message(Message kind, uint64_t high, uint64_t low) {
  return Word::of(kind, high, low, kMessageLowBits);
}

// What the second mirror holds for a word. It depends on the position, so that an old pair cannot
// be replayed.
constexpr uint64_t reflect(uint64_t word, uint32_t position) {
  return ~word ^ (position + uint64_t{1}) * kHashFactor;
}

// From the server: (4 KiB units, the first of them).
enum class Order : uint8_t {
  Release, // The slab that starts there.
  Discard, // Pages that hold no block.
};
inline constexpr unsigned kOrderLowBits = map::kAddressBits - kOrderUnitShift;

// From the server: (a count that tells it from the last, address).
enum class Verdict : uint8_t {
  None,
  DoubleFree,
  InvalidFree,
  // After these the server ends.
  Overlap,
  Garbled,
  NoMemory,
};

// A slot, with all that the client would otherwise have to look up.
struct Offer {
  static constexpr uintptr_t kUntouched = 1; // Its slab's slots are zero until their first use.

  Atomic<uintptr_t> place; // Its address, and that flag.
  Atomic<uintptr_t> state; // The address of that.

  uintptr_t address() const { return place.load() & ~kUntouched; }
};

struct Outbox {
  // Only the first mirror's are used. Damage to them garbles the messages, or costs some time.
  alignas(64) Atomic<uint32_t> published;
  Atomic<uint32_t> isWaiting;

  // The server reads none of these. The second mirror holds the counts with their bytes reversed.
  alignas(64) uint32_t written;
  uint32_t slabsSentBy; // Until the server has got here, its shortfalls are out of date.
  uint32_t lateWakes;   // For this many more, the server is woken only when there is no other way.
  uint64_t nanosecondsLost; // To waking the server, and to waiting for it.
  // The next draw, and above it the end of the batch. 0 while the lane has no pool of its own.
  uint64_t cursors[heap::kMostLanes];
  Pace paces[heap::kMostLanes];

  alignas(64) Atomic<uint64_t> words[kMessageRing];
};

struct Mirror {
  alignas(64) Atomic<uint32_t> serverSleeps; // In the first mirror.
  alignas(64) Atomic<uint32_t> ordersDone;   // Likewise reversed in the second.

  Outbox &outbox(size_t channel) { return reinterpret_cast<Outbox *>(this + 1)[channel]; }
};

// Storing `supplied` releases the draws, and the orders that came before them.
struct Supply {
  alignas(64) Atomic<uint32_t> supplied;
  Atomic<uint32_t> shortfall; // How many more slots the server needs.
  Atomic<bool> isOutgrown;    // With its next slab: see heap::outgrowsSharing.
  alignas(64) Offer draws[kDrawRing];
};

struct Replies {
  // The server's id. The kernel sets FUTEX_OWNER_DIED in it when the server ends.
  alignas(64) Atomic<uint32_t> life;
  Atomic<uint64_t> verdict;

  // For the choices that the client must make itself. It changes whenever one is due.
  alignas(64) Atomic<uint64_t> key[4];

  // No slab on record lies outside these chunks.
  alignas(64) Atomic<uint64_t> slabsFrom;
  Atomic<uint64_t> slabsTo;

  alignas(64) Atomic<uint32_t> ordersIssued;
  alignas(64) Atomic<uint64_t> orders[kOrderRing];

  // How many messages are dealt with. Storing it releases their answers.
  struct alignas(64) Progress {
    Atomic<uint32_t> done;
  } progress[kMostChannels + 1];

  Supply *supplies() { return reinterpret_cast<Supply *>(this + 1); }
};

struct Shared {
  Mirror *first;
  Mirror *second;
  Replies *replies;
  uint32_t channels; // Without the one for large blocks, whose number this is.
  uint32_t lanes;

  // Otherwise the server can work only while the client does not, and is best woken late.
  bool hasSpareProcessor() const { return channels > kChannelsPerProcessor; }

  size_t mirrorBytes() const { return sizeof(Mirror) + (channels + 1) * sizeof(Outbox); }
  size_t repliesBytes() const { return sizeof(Replies) + sizeof(Supply) * channels * lanes; }
  Supply &supply(size_t channel, heap::Lane lane) const {
    return replies->supplies()[channel * lanes + lane];
  }
};

} // namespace secheap::server
