#include "server/server.h"

#include "heap/supplier.h"
#include "report/error.h"
#include "server/quick.h"

namespace secheap::server {
namespace {

constexpr uint32_t kSlowDrawsPerDecayCheck = 16;

SECHEAP_THREAD_LOCAL uint32_t slowDraws;
SECHEAP_SEALED os::Sealed<decltype(heap::Allocator::release)> releaseSlowly;

size_t lockChannel(size_t index) {
  channelLocks[index].lock.lock();
  return index;
}

// Runs `use` on the locked channel if there is a server, and unlocks it. Reports come after that,
// since they may allocate. False if there was no server, or is none now.
template <class Use> SECHEAP_INLINE bool withChannel(size_t index, const char *function, Use use) {
  if (SECHEAP_UNLIKELY(!isConnected())) {
    channelLocks[index].lock.unlock();
    return false;
  }
  Channel channel(*connection->shared, index);
  use(channel);
  const bool isCalm = !channel.damage() && !hasNews();
  channelLocks[index].lock.unlock();
  if (SECHEAP_LIKELY(isCalm))
    return true;
  reportNews(function, channel.damage());
  return !connection->hasLeft;
}

SECHEAP_COLD void reportTaken(uintptr_t address) {
  report::raise({report::Kind::MetadataCorruption,
                 {"malloc"},
                 report::Access::None,
                 address,
                 0,
                 map::describe(address),
                 0,
                 "the slot table shows a block where the heap server has a free slot"});
}

bool draw(heap::Lane lane, bool isExact, heap::Draw &slot, heap::Shape &shape) {
  const heap::Bucket bucket = lane / heap::kClassCount;
  slot.address = 0;
  if (++slowDraws % kSlowDrawsPerDecayCheck == 0)
    heap::decayIfDue();
  while (!connection->hasLeft) {
    uintptr_t drawn = 0;
    const bool hasServer = withChannel(lockForDraw(), "malloc", [&](Channel &channel) {
      const heap::Lane source =
          isExact ? lane : heap::laneOf(bucket, channel.sourceOf(bucket, heap::classOfLane(lane)));
      const auto take = [&](const Offer &offer) {
        drawn = offer.address();
        takeSlot(offer, slot);
        return true;
      };
      shape = heap::shapeOf(heap::classOfLane(source));
      if (!channel.pop(source, 0, shape, take) && channel.refill(source, lane, *connection->arena))
        channel.pop(source, 0, shape, take);
    });
    if (slot.address != 0 || (hasServer && drawn == 0))
      return true;
    if (drawn != 0)
      reportTaken(drawn);
    else
      connect();
  }
  return false;
}

// At once, as in the local heap: the server would hear of the free only many slots later.
void emptyIfMedium(uintptr_t address) {
  const heap::Slab &slab = heap::Slab::of(*map::tableAt(address));
  const size_t offset = address - slab.run->base;
  if (slab.slotSize() >= max(heap::kLeastMedium, 4 * os::pageSize()) &&
      heap::mayRefault(slab.slotSize()))
    slab.discard(offset, offset + slab.slotSize());
}

// The state changes under the lock, so a new server learns of the free from the table or from the
// message, and never from both.
bool giveBack(heap::Draw slot) {
  emptyIfMedium(slot.address);
  const size_t index = lockAny();
  const bool isKept = !connection->hasLeft;
  if (SECHEAP_LIKELY(isKept))
    slot.record->release(map::kFree);
  withChannel(index, "free",
              [&](Channel &channel) { channel.send({slot.address}, *connection->arena); });
  return isKept;
}

// Null unless the chunk belongs to a slab or a large block.
map::SlotTable *ownerOf(uintptr_t chunk) {
  map::SlotTable *table = map::tableAt(chunk);
  return table == map::unusedChunks() || table == map::freedChunks() ? nullptr : table;
}

// Whether a large block can do without the server's answer. The server vouches that no slab lies
// there, and the page map that no other large block does.
bool isClearlyVacant(uintptr_t base, size_t bytes) {
  const Replies &replies = *connection->shared->replies;
  const uintptr_t last = alignDown(base + bytes - 1, map::kChunkSize);
  if (base / map::kChunkSize < replies.slabsTo.load() &&
      last / map::kChunkSize >= replies.slabsFrom.load())
    return false;
  for (uintptr_t chunk = base; chunk <= last; chunk += map::kChunkSize) {
    map::SlotTable *owner = ownerOf(chunk);
    if (owner && (owner->isSlab() || heap::entryOfLarge(*owner).bytes != 0))
      return false;
    // A block that is being resized is off the record, and its chunks follow each other.
    if (owner && owner == ownerOf(last))
      break;
  }
  return true;
}

void admitLarge(heap::LargeEntry &entry, uintptr_t base, size_t bytes) {
  // Or its pages would come on top of those of the small blocks that were freed before it.
  withChannel(lockAny(), "malloc", [](Channel &channel) { channel.catchUp(*connection->arena); });
  const auto admit = [&](Channel &channel) {
    const bool isVacant = isClearlyVacant(base, bytes);
    entry = {base, bytes};
    channel.send(largeMessage(base, bytes), *connection->arena);
    if (isVacant)
      channel.keepUp();
    else
      channel.flush(*connection->arena);
    adoptKey(*connection->shared->replies);
  };
  while (!withChannel(lockChannel(connection->channels), "malloc", admit) && connect())
    ;
}

void dropLarge(heap::LargeEntry &entry) {
  const size_t index = lockChannel(connection->channels);
  entry.bytes = 0;
  withChannel(index, "free", [&](Channel &channel) {
    channel.send({entry.base}, *connection->arena);
    channel.publish(false);
  });
}

// Its orders are carried out at a later refill.
void audit() {
  for (size_t index = 0; index < connection->channels; index++)
    if (channelLocks[index].lock.tryLock())
      withChannel(index, "malloc",
                  [](Channel &channel) { channel.returnDraws(*connection->arena, true); });
  withChannel(lockAny(), "malloc", [](Channel &channel) {
    channel.send(message(Message::Audit, 0, 0), *connection->arena);
    channel.publish(true);
  });
}

bool trim() {
  // A forked child starts a server for this.
  if (!connect())
    return false;
  uint32_t orders = 0;
  for (size_t index = 0; index < connection->channels; index++) {
    withChannel(lockChannel(index), "malloc_trim", [&](Channel &channel) {
      heap::Arena &arena = *connection->arena;
      const Atomic<uint32_t> &issued = connection->shared->replies->ordersIssued;
      const uint32_t before = issued.load();
      channel.returnDraws(arena, false);
      // One audit gives no more orders than the ring holds.
      for (bool isFull = index + 1 == connection->channels; isFull;) {
        const uint32_t earlier = issued.load();
        channel.send(message(Message::Audit, 0, 1), arena);
        isFull = channel.flush(arena) && issued.load() - earlier >= kOrderRing / 2;
      }
      orders += issued.load() - before;
    });
  }
  return orders != 0;
}

// Only check_mismatch needs the rest of a Disposal, and under that no free comes this way.
SECHEAP_NOINLINE void releaseByTable(void *block, report::Caller caller) {
  releaseSlowly.value(block, {caller});
}

template <bool kIsAlone = true>
SECHEAP_NOINLINE void releaseDirectly(void *block, report::Caller caller) {
  if constexpr (kIsAlone)
    if (!os::isAlone())
      return releaseDirectly<false>(block, caller);
  if (SECHEAP_UNLIKELY(!releaseQuickly<kIsAlone>(addressOf(block))))
    return releaseByTable(block, caller);
  heap::prefetchAround(addressOf(block));
}

constexpr heap::Supplier kSupplier = {draw,  giveBack, admitLarge,       dropLarge,
                                      audit, trim,     visitChannelLocks};

} // namespace

heap::Allocator start(const heap::Allocator &slow) {
  startConnection();
  if (connection->hasLeft)
    return slow;
  heap::settings.value.supplier = &kSupplier;
  heap::Allocator made = slow;
  const bool isPlain = slow.newPaths == heap::FastPaths::Plain;
  made.mallocPaths = made.newPaths = isPlain ? heap::FastPaths::Served : heap::FastPaths::None;
  made.direct.release = isPlain ? releaseDirectly<> : nullptr;
  releaseSlowly.value = slow.release;
  return made;
}

bool isInUse() { return heap::settings->supplier && !connection->hasLeft; }

void settleFrees(const char *function) {
  // exit may have been called from a handler that interrupted a holder.
  for (size_t index = 0; isInUse() && index <= connection->channels; index++)
    if (channelLocks[index].lock.tryLock())
      withChannel(index, function, [](Channel &channel) { channel.flush(*connection->arena); });
}

} // namespace secheap::server
