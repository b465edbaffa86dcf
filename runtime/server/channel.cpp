#include "server/channel.h"

#include "heap/supplier.h"
#include "os/futex.h"

namespace secheap::server {
namespace {

constexpr unsigned kSpins = 256;
constexpr uint32_t kLateWakes = 2;
// A server that dies wakes nobody.
constexpr unsigned kMillisecondsBetweenLooks = 20;

// Taken only under a channel's lock, so a fork never finds it held.
os::Lock orderLock;
Atomic<uint64_t> lastKeyWord;

void carryOut(Word order, heap::Arena &arena) {
  const uintptr_t start = order.low(kOrderLowBits) << kOrderUnitShift;
  const size_t bytes = order.high(kOrderLowBits) << kOrderUnitShift;
  heap::Slab &slab = heap::Slab::of(*map::tableAt(start));
  if (order.kind<Order>() == Order::Release)
    arena.takeBack(slab);
  else
    slab.discard(start - slab.run->base, start - slab.run->base + bytes);
}

} // namespace

void adoptKey(const Replies &replies) {
  if (const uint64_t word = replies.key[0].load(); lastKeyWord.exchange(word) == word)
    return;
  ChaChaKey key;
  for (size_t index = 0; index < 4; index++)
    storeTo(addressOf(&key.words[2 * index]), replies.key[index].load());
  heap::mixIntoSeeds(key);
}

bool Channel::isSound() {
  if (first.written != mirrored(second.written) || first.written - done().load() > kMessageRing)
    damaged = "the count of pending frees";
  return !damaged && !(shared.replies->life.load() & kServerDied);
}

bool Channel::readCursor(heap::Lane lane, uint32_t &next) {
  next = static_cast<uint32_t>(first.cursors[lane]);
  if (first.cursors[lane] != mirrored(second.cursors[lane]))
    damaged = "the cursor of a batch";
  return isSound();
}

void Channel::publish(bool wakes) {
  if (!isSound())
    return;
  first.published.release(first.written);
  if (!wakes)
    return;
  __atomic_thread_fence(__ATOMIC_SEQ_CST); // Pairs with the server's, before it sleeps.
  Atomic<uint32_t> &sleeps = shared.first->serverSleeps;
  if (sleeps.load() == 0 || sleeps.exchange(0) == 0)
    return;
  os::wake(sleeps, os::Sharing::Processes);
  // A server that has finished already has taken this thread's processor.
  first.lateWakes =
      done().load() == first.written ? kLateWakes : min(first.lateWakes, kLateWakes) / 2;
}

bool Channel::waitUntilBehind(uint32_t most) {
  for (unsigned spin = 0; isSound(); spin++) {
    const uint32_t seen = done().acquire();
    if (first.written - seen <= most)
      return true;
    if (spin < kSpins && shared.hasSpareProcessor()) {
      os::relax();
      continue;
    }
    first.isWaiting.store(1);
    __atomic_thread_fence(__ATOMIC_SEQ_CST); // Pairs with the server's, after it answers.
    if (!os::waitWhile(done(), seen, os::Sharing::Processes, kMillisecondsBetweenLooks)) {
      // The words that should have woken the server may have been overwritten.
      shared.first->serverSleeps.store(1);
      publish(true);
    }
    first.isWaiting.store(0);
  }
  return false;
}

void Channel::obeyOrders(heap::Arena &arena) {
  Atomic<uint32_t> &obeyed = shared.first->ordersDone;
  Atomic<uint32_t> &mirror = shared.second->ordersDone;
  uint32_t issued = shared.replies->ordersIssued.acquire();
  if (obeyed.acquire() == issued && mirror.load() == mirrored(issued))
    return;
  const os::Locked locked(orderLock);
  issued = shared.replies->ordersIssued.acquire();
  uint32_t position = obeyed.load();
  if (position != mirrored(mirror.load()) || issued - position > kOrderRing) {
    damaged = "the count of the server's orders";
    return;
  }
  for (; position != issued; position++)
    carryOut({shared.replies->orders[position % kOrderRing].load()}, arena);
  mirror.store(mirrored(position));
  obeyed.release(position);
}

bool Channel::makeRoom(heap::Arena &arena) {
  const uint32_t behind = first.written - done().load();
  publish(behind >= (wakesEarly() ? kMessageRing / 2 : kMessageRing - kBulk));
  if (waitUntilBehind(kMessageRing - kBulk))
    obeyOrders(arena);
  return isSound();
}

// The server's key changes only as it catches up, so this bounds the addresses that one key
// chooses.
void Channel::keepUp() {
  constexpr uint32_t kMostBehind = kDrawRing;
  publish(first.written - done().load() >= kMostBehind / 2);
  waitUntilBehind(kMostBehind);
}

void Channel::catchUp(heap::Arena &arena) {
  if (first.written - done().load() >= kMessageRing / 8)
    flush(arena);
  else
    obeyOrders(arena);
}

bool Channel::flush(heap::Arena &arena) {
  publish(first.written != done().load());
  if (waitUntilBehind(0))
    obeyOrders(arena);
  return isSound();
}

size_t Channel::sendSlab(heap::Slab &slab, heap::Arena &arena) {
  send(message(Message::Slab, slab.lane(), slab.run->base >> map::kChunkShift), arena);
  send(message(Message::States, 0,
               addressOf(slab.table.states()) | (slab.isUntouched() ? Offer::kUntouched : 0)),
       arena);
  for (size_t slot = 0; slot < slab.table.slotCount; slot += map::kScanWidth) {
    const Atomic<map::State> *states = slab.table.states() + slot;
    // Other threads may change states meanwhile, but only from one that is out to another.
    const uint64_t used = map::matchStates(states, map::kFree);
    const uint64_t free = used | map::matchStates(states, map::kNeverUsed);
    const uint64_t out = ~(used | map::matchStates(states, map::kUnusable));
    for (size_t part = 0; part < map::kScanWidth; part += kSlotsPerMessage)
      send(message(Message::Slots, 0,
                   uint64_t{static_cast<uint16_t>(out >> part)} << kSlotsPerMessage |
                       static_cast<uint16_t>(free >> part)),
           arena);
  }
  first.slabsSentBy = first.written;
  return slab.usable;
}

// True if it added any.
bool Channel::addSlabs(heap::Lane lane, heap::Arena &arena) {
  const size_t wanted = shared.supply(index, lane).shortfall.load();
  if (wanted != 0)
    adoptKey(*shared.replies);
  size_t added = 0;
  for (heap::Slab *slab = nullptr; added < wanted && isSound() && (slab = arena.lend(lane));)
    added += sendSlab(*slab, arena);
  return added != 0;
}

// Asks for `depth` draws from `next` on, and waits only if there is not even one.
bool Channel::awaitDraws(heap::Lane lane, uint32_t next, uint32_t depth, heap::Arena &arena,
                         bool &hasGrown) {
  const Supply &supply = shared.supply(index, lane);
  const Word want = message(Message::Want, depth << kLaneBits | lane, next);
  const bool isCurrent = first.slabsSentBy - done().acquire() - 1 >= kMessageRing;
  hasGrown = isCurrent && addSlabs(lane, arena);
  send(want, arena);
  publish(wakesEarly() && supply.supplied.load() - next <= depth / 2);
  while (supply.supplied.acquire() == next) {
    if (!flush(arena))
      return false;
    if (supply.supplied.acquire() != next)
      break;
    if (!addSlabs(lane, arena))
      return false;
    hasGrown = true;
    send(want, arena);
  }
  return true;
}

// NOLINTNEXTLINE(misc-no-recursion): only once, for the lane that has asked.
bool Channel::refill(heap::Lane source, heap::Lane asked, heap::Arena &arena) {
  uint32_t next = 0;
  if (!readCursor(source, next))
    return false;
  const uint64_t began = heap::settings->clock.nanoseconds();
  const uint32_t depth = first.paces[source].depthAt(next, began - first.nanosecondsLost,
                                                     heap::kSlotSizes[heap::classOfLane(source)]);
  const Supply &supply = shared.supply(index, source);
  const bool isOutgrown = supply.isOutgrown.load();
  bool hasGrown = false;
  if (!awaitDraws(source, next, depth, arena, hasGrown))
    return false;
  const uint32_t ready = supply.supplied.acquire() - next;
  if (ready > kDrawRing)
    damaged = "the cursor of a batch";
  // Only now: an order to discard a slot may have come before the draw that hands it out.
  obeyOrders(arena);
  if (!isSound())
    return false;
  setCursor(source, next, next + min(ready, depth / 4));
  first.nanosecondsLost += heap::settings->clock.nanoseconds() - began;
  if (asked != source && hasGrown && isOutgrown)
    refill(asked, asked, arena);
  return true;
}

void Channel::returnDraws(heap::Arena &arena, bool onlyIdle) {
  if (onlyIdle && done().load() == 0) // A look at a channel that was never used would take pages.
    return;
  bool mustWait = !onlyIdle;
  uint32_t next = 0;
  for (heap::Lane lane = 0; lane < shared.lanes && readCursor(lane, next); lane++) {
    if (first.cursors[lane] == 0 ||
        (onlyIdle && (heap::kSlotSizes[heap::classOfLane(lane)] < heap::kLeastDrainedSlot ||
                      first.paces[lane].endPeriod() != heap::kPeriodsBeforeDrain)))
      continue;
    send(message(Message::Return, lane, next), arena);
    setCursor(lane, next, next);
    first.paces[lane].slowDown();
    mustWait = true;
  }
  if (mustWait)
    flush(arena);
}

} // namespace secheap::server
