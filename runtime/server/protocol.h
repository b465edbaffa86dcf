// The memory that a client and its server share, and the words that they write in it.
//
// The client writes two *mirrors*, which lie at unrelated addresses and must agree. The server
// writes the *replies*, which the client can only read. Threads take turns at a few *channels*; the
// last channel carries large blocks alone, so that their messages have one order.
#pragma once

#include "heap/heap.h"
#include "map/page_map.h"

namespace secheap::server {

inline constexpr size_t kMostChannels = 32;
inline constexpr uint32_t kMessageRing = 4096;
inline constexpr uint32_t kDrawRing = 512;
inline constexpr uint32_t kOrderRing = 2048;
inline constexpr size_t kSlotsPerMessage = 16;
inline constexpr unsigned kOrderUnitShift = 12;

// How many draws of a lane wait for the client.
constexpr uint32_t depthFor(size_t slotSize) {
  return clamp<uint32_t>(64 * kKiB / slotSize, 4, kDrawRing);
}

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
  Want,   // (lane, how many of its draws are used up).
  Return, // The same; the others will never be used.
  Slab,   // (lane, its first chunk). Messages for all its slots follow.
  Slots,  // (0, the next 16 slots: a plane of `free` bits, and above it one of `out` bits).
  Large,  // (chunks, its first chunk).
  Audit,  // (0, 1 to give back all that can be).
};
inline constexpr unsigned kMessageLowBits = 32;

constexpr Word message(Message kind, uint64_t high, uint64_t low) {
  return Word::of(kind, high, low, kMessageLowBits);
}

// What the second mirror holds for a word. It depends on the position, so that an old pair cannot
// be replayed.
constexpr uint64_t reflect(uint64_t word, uint32_t position) {
  return ~word ^ (position + uint64_t{1}) * 0x9e3779b97f4a7c15;
}

// From the server: (4 KiB units, the first of them).
enum class Order : uint8_t {
  Release,      // The slab that starts there.
  Discard,      // Pages that hold no block.
  DiscardIfDue, // The same, but they may be wanted again soon.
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

// A draw is a slot's address, and above it the slot's index in its slab.
constexpr uintptr_t addressOfDraw(uint64_t draw) { return Word{draw}.low(map::kAddressBits); }
constexpr size_t indexOfDraw(uint64_t draw) { return draw >> map::kAddressBits; }

struct Outbox {
  // Only the first mirror's are used. Damage to them garbles the messages, or costs some time.
  alignas(64) Atomic<uint32_t> published;
  Atomic<uint32_t> isWaiting;

  // The server reads none of these. The second mirror holds the counts with their bytes reversed.
  alignas(64) uint32_t written;
  uint32_t slabsSentBy; // Until the server has got here, its shortfalls are out of date.
  uint64_t cursors[heap::kMostLanes]; // The next draw, and above it the end of the batch.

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
  alignas(64) Atomic<uint64_t> draws[kDrawRing];
};

struct Replies {
  // The server's id. The kernel sets FUTEX_OWNER_DIED in it when the server ends.
  alignas(64) Atomic<uint32_t> life;
  Atomic<uint64_t> verdict;

  // For the choices that the client must make itself. It changes whenever one is due.
  alignas(64) Atomic<uint64_t> key[4];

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

  size_t mirrorBytes() const { return sizeof(Mirror) + (channels + 1) * sizeof(Outbox); }
  size_t repliesBytes() const { return sizeof(Replies) + sizeof(Supply) * channels * lanes; }
  Supply &supply(size_t channel, heap::Lane lane) const {
    return replies->supplies()[channel * lanes + lane];
  }
};

} // namespace secheap::server
