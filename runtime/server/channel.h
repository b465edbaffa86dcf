// The client's end of one channel, for whoever holds its lock.
#pragma once

#include "heap/heap.h"
#include "server/protocol.h"

namespace secheap::heap {
struct Slab;
} // namespace secheap::heap

namespace secheap::server {

// heap::sharedClassOf, without its arithmetic.
inline constexpr auto kSharedClasses = [] {
  struct {
    uint8_t of[heap::kClassCount];
  } made = {};
  for (heap::SizeClass each = 0; each < heap::kClassCount; each++)
    made.of[each] = heap::sharedClassOf(each);
  return made;
}();

// Once it has found damage, or the server gone, it sends nothing more and waits for nothing.
class Channel {
public:
  SECHEAP_INLINE Channel(const Shared &memory, size_t channel)
      : shared(memory), index(channel), first(memory.first->outbox(channel)),
        second(memory.second->outbox(channel)) {}

  // What is damaged, or null.
  const char *damage() const { return damaged; }

  // The class whose pool serves this one: its own, once it has one.
  SECHEAP_INLINE heap::SizeClass sourceOf(heap::Bucket bucket, heap::SizeClass sizeClass) const {
    const heap::SizeClass common = kSharedClasses.of[sizeClass];
    return first.cursors[heap::laneOf(bucket, sizeClass)] != 0 ? sizeClass : common;
  }

  // Takes the next draw of the batch, and fetches what a later block of this size will need. False
  // if the batch is used up, or if `accepts` does not.
  template <class Accepts>
  SECHEAP_INLINE bool pop(heap::Lane lane, size_t size, const heap::Shape &shape, Accepts accepts) {
    const uint64_t cursor = first.cursors[lane];
    const auto next = static_cast<uint32_t>(cursor);
    const Offer *draws = shared.supply(index, lane).draws;
    if (SECHEAP_UNLIKELY(cursor != mirrored(second.cursors[lane]) || next == cursor >> 32 ||
                         !accepts(draws[next % kDrawRing])))
      return false;
    setCursor(lane, next + 1, cursor >> 32);
    const Offer &coming = draws[(next + heap::kPrefetchDistance) % kDrawRing]; // It may be old.
    heap::prefetch({coming.place.load(), pointerTo<Atomic<map::State>>(coming.state.load())}, size,
                   shape);
    __builtin_prefetch(&coming + 4 * heap::kPrefetchDistance);
    return true;
  }

  // Begins the next batch of `source`, for a block of `asked`, which may get a pool of its own by
  // that. False if there is no memory, or no server.
  bool refill(heap::Lane source, heap::Lane asked, heap::Arena &arena);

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

  // Publishes, and keeps the server from falling far behind.
  void keepUp();

  // Has the slabs that earlier frees have emptied released. It waits only if there are many frees.
  void catchUp(heap::Arena &arena);

  // Gives all waiting draws back, or at the end of a period those that keep idle pages resident.
  void returnDraws(heap::Arena &arena, bool onlyIdle);

private:
  static constexpr uint32_t kBulk = 64;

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

  const Atomic<uint32_t> &done() const { return shared.replies->progress[index].done; }
  bool wakesEarly() const { return shared.hasSpareProcessor() && first.lateWakes == 0; }
  bool isSound();
  bool readCursor(heap::Lane lane, uint32_t &next);
  bool awaitDraws(heap::Lane lane, uint32_t next, uint32_t depth, heap::Arena &arena,
                  bool &hasGrown);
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
