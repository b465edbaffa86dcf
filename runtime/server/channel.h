// The client's end of one channel, for whoever holds its lock.
#pragma once

#include "heap/heap.h"
#include "server/protocol.h"

namespace secheap::heap {
class Arena;
struct Slab;
} // namespace secheap::heap

namespace secheap::server {

// Once it has found damage, or the server gone, it sends nothing more and waits for nothing.
class Channel {
public:
  SECHEAP_INLINE Channel(const Shared &memory, size_t channel)
      : shared(memory), index(channel), first(memory.first->outbox(channel)),
        second(memory.second->outbox(channel)) {}

  // What is damaged, or null.
  const char *damage() const { return damaged; }

  // Takes the next draw of the batch. False if the batch is used up.
  SECHEAP_INLINE bool pop(heap::Lane lane, size_t slotSize, uint64_t &draw) {
    const uint64_t cursor = first.cursors[lane];
    const auto next = static_cast<uint32_t>(cursor);
    if (SECHEAP_UNLIKELY(cursor != mirrored(second.cursors[lane]) || next == cursor >> 32))
      return false;
    setCursor(lane, next + 1, cursor >> 32);
    const Atomic<uint64_t> *draws = shared.supply(index, lane).draws;
    draw = draws[next % kDrawRing].load();
    prefetch(slotSize, draws[(next + kLookAhead) % kDrawRing].load());
    __builtin_prefetch(&draws[(next + 4 * kLookAhead) % kDrawRing]);
    return true;
  }

  // Begins the lane's next batch. False if there is no memory, or no server.
  bool refill(heap::Lane lane, heap::Arena &arena);

  // The word waits for others, and leaves in bulk.
  void send(Word word, heap::Arena &arena) {
    if (hasRoom() || makeRoom(arena))
      append(word);
  }
  SECHEAP_INLINE bool hasRoom() const {
    return first.written % kBulk != 0 && first.written == mirrored(second.written);
  }
  SECHEAP_INLINE void append(Word word) {
    const uint32_t position = first.written;
    first.words[position % kMessageRing].store(word.bits);
    second.words[position % kMessageRing].store(reflect(word.bits, position));
    first.written = position + 1;
    second.written = mirrored(position + 1);
  }

  // Returns how many of its slots are usable.
  size_t sendSlab(heap::Slab &slab, heap::Arena &arena);

  void publish(bool wakes);

  // Waits until the server has dealt with all that was sent, and carries out its orders. False if
  // there is no server.
  bool flush(heap::Arena &arena);

  // Gives all waiting draws back.
  void returnDraws(heap::Arena &arena);

private:
  static constexpr uint32_t kBulk = 64;
  static constexpr uint32_t kLookAhead = 4;

  // Differs from its argument in most bits, and is its own inverse. New memory is a valid pair.
  template <class T> SECHEAP_INLINE static T mirrored(T value) {
    if constexpr (sizeof value == 8)
      return __builtin_bswap64(value);
    else
      return __builtin_bswap32(value);
  }
  SECHEAP_INLINE void setCursor(heap::Lane lane, uint32_t next, uint32_t end) {
    first.cursors[lane] = uint64_t{end} << 32 | next;
    second.cursors[lane] = mirrored(uint64_t{end} << 32 | next);
  }

  // The draw may be an old one.
  SECHEAP_INLINE static void prefetch(size_t slotSize, uint64_t draw) {
    const uintptr_t slot = addressOfDraw(draw);
    __builtin_prefetch(pointerTo(slot), 1);
    __builtin_prefetch(pointerTo(slot + slotSize - 1), 1);
    const int64_t table = map::rowAt(slot).table.load();
    __builtin_prefetch(pointerTo(addressOf(&map::pageMap.foreign + 1) +
                                 (table + indexOfDraw(draw)) * sizeof(map::State)),
                       1);
  }

  const Atomic<uint32_t> &done() const { return shared.replies->progress[index].done; }
  bool isSound();
  bool readCursor(heap::Lane lane, uint32_t &next);
  bool makeRoom(heap::Arena &arena);
  bool waitUntilBehind(uint32_t most);
  bool addSlabs(heap::Lane lane, heap::Arena &arena);
  void obeyOrders(heap::Arena &arena);

  const Shared &shared;
  size_t index;
  Outbox &first;
  Outbox &second;
  const char *damaged = nullptr;
};

inline constexpr uint32_t kServerDied = 0x40000000; // FUTEX_OWNER_DIED

// Has the client's own random choices depend on the server's latest key.
void adoptKey(const Replies &replies);

} // namespace secheap::server
