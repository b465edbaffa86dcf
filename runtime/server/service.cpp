#include "server/service.h"

#include "os/futex.h"

namespace secheap::server {
namespace {

uintptr_t addressIn(Word word) {
  const auto kind = word.kind<Message>();
  if (kind == Message::Slab || kind == Message::Large)
    return word.low(kMessageLowBits) << map::kChunkShift;
  return kind == Message::Free ? word.bits : 0;
}

} // namespace

Service *Service::create(const Shared &shared, Allocate allocate, const ChaChaKey &seed) {
  auto *service = static_cast<Service *>(allocate(sizeof(Service)));
  if (service) {
    service->shared = shared;
    service->allocate = allocate;
    service->ledger.start(shared, allocate);
    service->random.seed(seed);
    service->renewKey();
  }
  return service;
}

bool Service::hasMessages() const {
  for (size_t channel = 0; channel <= shared.channels; channel++)
    if (shared.first->outbox(channel).published.load() !=
        shared.replies->progress[channel].done.load())
      return true;
  return false;
}

bool Service::step() {
  bool any = false;
  for (size_t channel = 0; channel <= shared.channels; channel++)
    any |= serve(channel);
  return any;
}

// NOLINTNEXTLINE(misc-no-recursion): only once, for the channel of large blocks.
bool Service::serve(size_t channel) {
  Outbox &first = shared.first->outbox(channel);
  Outbox &second = shared.second->outbox(channel);
  Atomic<uint32_t> &done = shared.replies->progress[channel].done;
  const uint32_t end = first.published.acquire();
  if (ended || end == done.load())
    return false;
  // A slab may lie where a large block has just been freed.
  if (channel != shared.channels)
    serve(shared.channels);
  if (end - done.load() > kMessageRing)
    pronounce(Verdict::Garbled, 0);
  for (uint32_t position = done.load(); position != end && !ended; position++) {
    const Word word = {first.words[position % kMessageRing].load()};
    if (second.words[position % kMessageRing].load() != reflect(word.bits, position))
      pronounce(Verdict::Garbled, 0);
    else if (const Verdict verdict = obey(channel, word); verdict != Verdict::None)
      pronounce(verdict, addressIn(word));
  }
  done.release(end);
  __atomic_thread_fence(__ATOMIC_SEQ_CST); // Pairs with the client's, before it waits.
  if (first.isWaiting.load() != 0)
    os::wake(done, os::Sharing::Processes);
  return true;
}

Verdict Service::obey(size_t channel, Word word) {
  const bool isForLarge = channel == shared.channels;
  const auto kind = word.kind<Message>();
  if (!isForLarge &&
      (kind == Message::States || kind == Message::Slots) != (channels[channel].opening != nullptr))
    return Verdict::Garbled;
  if (kind == Message::Free)
    return ledger.free(word.bits);
  if (kind == Message::Audit) {
    ledger.audit(word.low(kMessageLowBits) != 0);
    return Verdict::None;
  }
  if (!isForLarge)
    return obeyForLane(channel, word);
  if (kind != Message::Large)
    return Verdict::Garbled;
  renewKey();
  return ledger.addLarge(addressIn(word), word.high(kMessageLowBits) << map::kChunkShift);
}

Verdict Service::obeyForLane(size_t channel, Word word) {
  ChannelRecord &own = channels[channel];
  const auto kind = word.kind<Message>();
  const auto low = static_cast<uint32_t>(word.low(kMessageLowBits));
  if (kind == Message::States) {
    own.opening->states = word.low(map::kAddressBits);
    return Verdict::None;
  }
  if (kind == Message::Slots) {
    if (Ledger::describe(*own.opening, low)) {
      own.opening = nullptr;
      shared.supply(channel, own.openingLane).shortfall.store(0);
    }
    return Verdict::None;
  }

  const size_t lane = word.high(kMessageLowBits) % (1 << kLaneBits);
  const size_t depth = word.high(kMessageLowBits) >> kLaneBits;
  if (lane >= shared.lanes || depth > kDrawRing)
    return Verdict::Garbled;
  if (!own.lanes)
    own.lanes = static_cast<LaneRecord **>(allocate(shared.lanes * sizeof(void *)));
  if (own.lanes && !own.lanes[lane])
    own.lanes[lane] = ledger.openLane(heap::classOfLane(lane));
  if (!own.lanes || !own.lanes[lane])
    return Verdict::NoMemory;
  LaneRecord &record = *own.lanes[lane];
  if (kind == Message::Slab) {
    own.openingLane = lane;
    return ledger.openSlab(record, addressIn(word), own.opening);
  }

  Supply &supply = shared.supply(channel, lane);
  const uint32_t supplied = supply.supplied.load();
  if ((kind != Message::Want && kind != Message::Return) || supplied - low > kDrawRing)
    return Verdict::Garbled;
  if (kind == Message::Want) {
    if (supplied - low < depth)
      topUp(record, supply, low + depth);
    return Verdict::None;
  }
  for (uint32_t position = low; position != supplied; position++)
    if (ledger.free(supply.draws[position % kDrawRing].address()) != Verdict::None)
      return Verdict::Garbled;
  supply.supplied.release(low);
  supply.shortfall.store(0);
  ledger.drain(record);
  return Verdict::None;
}

void Service::topUp(LaneRecord &lane, Supply &supply, uint32_t goal) {
  uint32_t supplied = supply.supplied.load();
  while (supplied != goal) {
    const size_t at = supplied % kDrawRing;
    const size_t count =
        Ledger::draw(lane, supply.draws + at, min<size_t>(goal - supplied, kDrawRing - at), random);
    if (count == 0) {
      renewKey();
      break;
    }
    supplied += count;
  }
  supply.shortfall.store(goal - supplied + lane.pool.shortfall());
  supply.isOutgrown.store(
      heap::outgrowsSharing(lane.slotSize(), lane.slabCount + 1, lane.slabsToFill));
  supply.supplied.release(supplied);
}

void Service::renewKey() {
  for (Atomic<uint64_t> &word : shared.replies->key)
    word.store(random.next<uint64_t>());
}

void Service::pronounce(Verdict verdict, uintptr_t address) {
  constexpr uint32_t kCounts = 1 << (Word::kKindShift - map::kAddressBits);
  shared.replies->verdict.release(Word::of(verdict, ++verdicts % kCounts,
                                           Word{address}.low(map::kAddressBits), map::kAddressBits)
                                      .bits);
  ended = verdict >= Verdict::Overlap;
}

} // namespace secheap::server
