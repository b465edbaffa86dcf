// Plays a client that may say anything. The server must stay within its own memory, and hand no
// slot out twice unless it was given back.
#include "fuzzing.h"
#include "server/service.h"

#include <fuzzer/FuzzedDataProvider.h>

#include <cstdio>
#include <set>

using namespace secheap;
using namespace server;

namespace {

constexpr uint32_t kLanes = 3;
constexpr size_t kBudget = 4 * kMiB;

std::vector<void *> blocks;
size_t spent;

void *allocate(size_t bytes) {
  spent += bytes;
  if (spent > kBudget)
    return nullptr;
  void *block = std::aligned_alloc(64, alignUp(bytes, 64));
  blocks.push_back(__builtin_memset(block, 0, bytes));
  return block;
}

class Client {
public:
  Client() {
    shared.first = static_cast<Mirror *>(allocate(shared.mirrorBytes()));
    shared.second = static_cast<Mirror *>(allocate(shared.mirrorBytes()));
    shared.replies = static_cast<Replies *>(allocate(shared.repliesBytes()));
    service = Service::create(shared, allocate, {});
  }

  bool act(FuzzedDataProvider &input) {
    const auto lane = input.ConsumeIntegralInRange<uint32_t>(0, kLanes - 1);
    const auto small = input.ConsumeIntegral<uint8_t>();
    switch (input.ConsumeIntegralInRange(0, 7)) {
    case 0:
      addSlab(lane, small, input.ConsumeIntegral<uint32_t>());
      break;
    case 1:
      send(0, message(Message::Want,
                      input.ConsumeIntegralInRange(0U, kDrawRing + 1) << kLaneBits | lane,
                      seen[lane] - small % 4));
      break;
    case 2:
      for (size_t count = 0; count < small && !out.empty(); count++)
        send(0, {*out.begin()});
      break;
    case 3:
      send(0, message(Message::Return, lane, seen[lane] - small));
      break;
    case 4:
      send(1, message(Message::Large, lane, small));
      if (input.ConsumeBool())
        send(1, {uint64_t{small} << map::kChunkShift});
      break;
    case 5:
      send(small % 2, message(Message::Audit, 0, lane));
      shared.first->ordersDone.store(input.ConsumeIntegral<uint32_t>());
      break;
    case 6:
      send(lane % 2, {uint64_t{small} << map::kChunkShift | input.ConsumeIntegral<uint16_t>()});
      break;
    default:
      send(lane % 2, {input.ConsumeIntegral<uint64_t>()}, small == 0 ? 9 : 1);
    }
    return !service->hasEnded();
  }

private:
  void addSlab(uint32_t lane, uint32_t chunk, uint32_t planes) {
    send(0, message(Message::Slab, lane, chunk));
    send(0, message(Message::States, 0, planes));
    for (size_t slot = 0; slot < heap::slotCountFor(heap::kSlotSizes[lane]); slot += 16)
      send(0, message(Message::Slots, 0, planes));
  }

  void send(size_t channel, Word word, uint32_t advance = 1) {
    Outbox &first = shared.first->outbox(channel);
    const uint32_t position = first.published.load();
    first.words[position % kMessageRing].store(word.bits);
    shared.second->outbox(channel).words[position % kMessageRing].store(
        reflect(word.bits, position));
    first.published.store(position + advance);
    out.erase(word.bits);
    service->step();
    for (uint32_t lane = 0; lane < kLanes && !service->hasEnded(); lane++)
      receive(lane);
  }

  void receive(uint32_t lane) {
    const Supply &supply = shared.supply(0, lane);
    auto slotAt = [&](uint32_t at) { return supply.draws[at % kDrawRing].address(); };
    while (static_cast<int32_t>(supply.supplied.load() - seen[lane]) < 0)
      out.erase(slotAt(--seen[lane]));
    while (seen[lane] != supply.supplied.load()) {
      const uintptr_t slot = slotAt(seen[lane]++);
      const size_t offset = slot % map::kChunkSize;
      REQUIRE(offset % heap::kSlotSizes[lane] == 0 &&
              offset + heap::kSlotSizes[lane] <= map::kChunkSize);
      REQUIRE(out.insert(slot).second);
    }
  }

  Shared shared = {nullptr, nullptr, nullptr, 1, kLanes};
  Service *service;
  uint32_t seen[kLanes] = {};
  std::set<uintptr_t> out;
};

} // namespace

// For a build with assertions. The runtime's own would bring in half of os/.
void secheap::failAssertion(const char *condition, const char *file, int line) {
  std::fprintf(stderr, "broken invariant at %s:%d: %s\n", file, line, condition);
  std::abort();
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  options.value.entropy_bits = size % 3 == 0 ? 7 : 3;
  options.value.pool_kib = size % 3 == 0 ? 1 : 0; // Such pools widen.
  options.value.draw_kib = size % 2;
  FuzzedDataProvider input(data, size);
  for (Client client; input.remaining_bytes() != 0 && client.act(input);)
    ;
  for (void *block : blocks)
    std::free(block);
  blocks.clear();
  spent = 0;
  return 0;
}
