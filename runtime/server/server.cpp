#include "server/server.h"

#include "heap/supplier.h"
#include "report/error.h"
#include "server/connection.h"

namespace secheap::server {
namespace {

constexpr uint32_t kSlowDrawsPerDecayCheck = 16;

// Any value will do, since the channel's lock is what makes it this thread's.
SECHEAP_THREAD_LOCAL uint32_t favourite;
SECHEAP_THREAD_LOCAL uint32_t slowDraws;

// A thread that meets another moves on, so busy threads end up apart.
SECHEAP_NOINLINE size_t lockAnother() {
  for (uint32_t tries = 0; tries < connection->channels; tries++) {
    favourite = (favourite + 1) % connection->channels;
    if (channelLocks[favourite].lock.tryLock())
      return favourite;
  }
  const size_t index = favourite = (favourite + 1) % connection->channels;
  channelLocks[index].lock.lock();
  return index;
}

SECHEAP_INLINE size_t lockAny() {
  const size_t index = __libc_single_threaded ? 0 : favourite;
  return SECHEAP_LIKELY(index < connection->channels && channelLocks[index].lock.tryLock())
             ? index
             : lockAnother();
}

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

// False if the slot table does not agree that the slot is free.
SECHEAP_INLINE bool takeSlot(uint64_t drawn, heap::Draw &slot) {
  const uintptr_t address = addressOfDraw(drawn);
  map::SlotTable *table = map::tableAt(address);
  if (SECHEAP_UNLIKELY(!heap::isOnLoan(table)))
    return false;
  Atomic<map::State> &state = table->states()[indexOfDraw(drawn)];
  if (SECHEAP_LIKELY(state.load() == map::kFree))
    state.store(map::kDrawn);
  else if (state.load() == map::kNeverUsed)
    state.store(heap::Slab::of(*table).slots(true).drawn);
  else
    return false;
  slot = {address, &state};
  return true;
}

bool draw(heap::Lane lane, bool /*isExact*/, heap::Draw &slot, heap::Shape &shape) {
  shape = heap::shapeOf(heap::classOfLane(lane));
  const size_t slotSize = heap::kSlotSizes[heap::classOfLane(lane)];
  slot.address = 0;
  if (++slowDraws % kSlowDrawsPerDecayCheck == 0)
    heap::decayIfDue();
  while (!connection->hasLeft) {
    uint64_t drawn = 0;
    const bool isServed = withChannel(lockAny(), "malloc", [&](Channel &channel) {
      if (channel.pop(lane, slotSize, drawn) ||
          (channel.refill(lane, *connection->arena) && channel.pop(lane, slotSize, drawn)))
        takeSlot(drawn, slot);
    });
    if (slot.address != 0 || (isServed && drawn == 0))
      return true;
    if (drawn != 0)
      reportTaken(addressOfDraw(drawn));
    else
      connect();
  }
  return false;
}

// The state changes under the lock, so a new server learns of the free from the table or from the
// message, and never from both.
bool giveBack(heap::Draw slot) {
  const size_t index = lockAny();
  const bool isKept = !connection->hasLeft;
  if (SECHEAP_LIKELY(isKept))
    slot.record->release(map::kFree);
  withChannel(index, "free",
              [&](Channel &channel) { channel.send({slot.address}, *connection->arena); });
  return isKept;
}

void admitLarge(heap::LargeEntry &entry, uintptr_t base, size_t bytes) {
  const auto admit = [&](Channel &channel) {
    entry = {base, bytes};
    channel.send(largeMessage(base, bytes), *connection->arena);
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
      channel.returnDraws(arena);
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

SECHEAP_NOINLINE void *allocateInstead(const heap::Request &request, uint64_t refused) {
  if (refused != 0)
    reportTaken(addressOfDraw(refused));
  return connection->slow.allocate(request);
}

// For steps that neither wait nor report. A lone thread needs no lock.
template <bool kIsAlone, class Step> SECHEAP_INLINE bool briefly(Step step) {
  const size_t index = kIsAlone ? 0 : lockAny();
  const bool isDone = isConnected() && step(Channel(*connection->shared, index));
  if (!kIsAlone)
    channelLocks[index].lock.unlock();
  return isDone;
}

template <bool kIsAlone> SECHEAP_NOINLINE void *allocateAs(const heap::Request &request) {
  if (request.size >= heap::kLargeSize || request.alignment != heap::kMinAlignment ||
      request.zeroed || request.grown || request.home)
    return connection->slow.allocate(request);
  const heap::SizeClass sizeClass = heap::classOf(request.size);
  const size_t slotSize = heap::kSlotSizes[sizeClass];
  const heap::Lane lane = heap::laneOf(request.bucket, sizeClass);
  uint64_t drawn = 0;
  heap::Draw slot;
  const bool isDone = briefly<kIsAlone>([&](Channel channel) __attribute__((always_inline)) {
    return !hasNews() && channel.pop(lane, slotSize, drawn) && takeSlot(drawn, slot);
  });
  return SECHEAP_LIKELY(isDone) ? heap::activate(slot, request.size, heap::shapeOf(sizeClass))
                                : allocateInstead(request, drawn);
}

template <bool kIsAlone>
SECHEAP_NOINLINE void releaseAs(void *block, const heap::Disposal &disposal) {
  const uintptr_t address = addressOf(block);
  if (map::Slot slot;
      SECHEAP_LIKELY(heap::findSmall(address, slot) && heap::isOnLoan(slot.table))) {
    const bool isDone = briefly<kIsAlone>([&](Channel channel) __attribute__((always_inline)) {
      if (SECHEAP_UNLIKELY(!channel.hasRoom() || !heap::freeSmall(slot)))
        return false;
      channel.append({address});
      return true;
    });
    if (SECHEAP_LIKELY(isDone))
      return heap::prefetchAround(address);
  }
  connection->slow.release(block, disposal);
}

void *allocate(const heap::Request &request) {
  return __libc_single_threaded ? allocateAs<true>(request) : allocateAs<false>(request);
}

void release(void *block, const heap::Disposal &disposal) {
  __libc_single_threaded ? releaseAs<true>(block, disposal) : releaseAs<false>(block, disposal);
}

constexpr heap::Supplier kSupplier = {draw,  giveBack, admitLarge,       dropLarge,
                                      audit, trim,     visitChannelLocks};

} // namespace

heap::Allocator start(const heap::Allocator &slow) {
  startConnection(slow);
  if (connection->hasLeft)
    return slow;
  heap::settings.value.supplier = &kSupplier;
  heap::Allocator made = slow;
  made.mallocPaths = made.newPaths = heap::FastPaths::None;
  if (slow.newPaths == heap::FastPaths::Plain) {
    made.allocate = allocate;
    made.release = release;
  }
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
