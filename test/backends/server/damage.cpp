// Overwrites each structure that the client can write. None makes a live block come back.
//
// RUN: %cxx -O1 %s -o %t && %served %t nothing
//
// A slot table that calls a live block free fools `local`, if nothing is wiped, but not the server.
// RUN: not %preload SECHEAP_OPTIONS=zero_small=0 %t table-free 2>&1 | FileCheck %s --check-prefix=FOOLED
// RUN: %served %t table-free
// FOOLED: failed: block != live
//
// RUN: %preload %t table-live
// RUN: %aborts %served %t table-live 2>&1 | FileCheck %s --check-prefix=JUDGED
// JUDGED: ERROR: SecHeap: double-free in an earlier free
// JUDGED-NEXT: the heap server knows that the block was already freed
//
// DEFINE: %{check} = 2>&1 | FileCheck %s --check-prefix=FOUND
// RUN: %aborts %served %t cursor %{check} -DWHAT='the cursor of a batch was overwritten'
// RUN: %aborts %served %t both-cursors %{check} -DWHAT='the slot table shows a block where'
// RUN: %aborts %served %t pending %{check} -DWHAT='the messages that wait for the heap server'
// RUN: %aborts %served %t count %{check} -DWHAT='the count of pending frees was overwritten'
// RUN: %aborts %served %t replay %{check} -DWHAT='the messages that wait for the heap server'
// RUN: %aborts %served %t orders %{check} -DWHAT="the count of the server's orders"
// RUN: %aborts %served %t slab %{check} -DWHAT='the heap server was offered memory that it has'
// RUN: %served:on_error=log %t cursor %{check} -DWHAT='the cursor'
// RUN: %served:on_error=log %t both-cursors %{check} -DWHAT='the slot table'
// RUN: %served:on_error=log %t pending %{check} -DWHAT='the messages'
// FOUND: ERROR: SecHeap: metadata-corruption
// FOUND-NEXT: {{.*}}[[WHAT]]
//
// RUN: %served %t signals
// RUN: %faults %served %t batch
// RUN: %faults %served %t guard

#include "server/protocol.h"
#include "testing.h"

#include <dlfcn.h>
#include <sys/mman.h>

#include <string_view>
#include <utility>

using namespace secheap;
using namespace server;

namespace {

constexpr size_t kSize = 1000;
constexpr heap::Lane kLane = heap::classOf(kSize);
constexpr size_t kKept = 300;

char *kept[kKept];

Shared findShared() {
  Shared found = {};
  FILE *maps = fopen("/proc/self/maps", "r");
  REQUIRE(maps);
  for (char line[512]; fgets(line, sizeof line, maps);) {
    const uintptr_t start = strtoul(line, nullptr, 16);
    if (strstr(line, " r--s ") && strstr(line, "memfd:secheap"))
      found.replies = pointerTo<Replies>(start);
    else if (strstr(line, " rw-s "))
      (found.first ? found.second : found.first) = pointerTo<Mirror>(start);
  }
  fclose(maps);
  if (found.first && found.first->outbox(0).published.load() == 0)
    std::swap(found.first, found.second);
  return found;
}

Atomic<map::State> &stateOf(const char *block) {
  const uintptr_t address = addressOf(block);
  auto *pageMap = static_cast<map::PageMap *>(dlsym(RTLD_DEFAULT, abi::v2::kMap));
  const uintptr_t leaf = addressOf(pageMap) + pageMap->root[address >> map::kLeafShift].load();
  const map::Row &row = pointerTo<map::Row>(leaf)[(address >> map::kChunkShift) % map::kLeafRows];
  auto *table = pointerTo<map::SlotTable>(addressOf(&pageMap->foreign) + row.table.load() * 4);
  return table->states()[(address - table->startOf(0)) / table->classSize];
}

// NOLINTBEGIN(clang-analyzer-*): the damage under test.
void damageTable(std::string_view what) {
  if (what == "table-free") {
    for (size_t index = 0; index < kKept; index += 2)
      stateOf(kept[index]).store(map::kFree);
    return;
  }
  const map::State live = stateOf(kept[0]).load();
  volatile uint64_t &canary = *reinterpret_cast<uint64_t *>(OPAQUE(kept[0]) + kSize);
  const uint64_t secret = canary;
  free(OPAQUE(kept[0]));
  canary = secret;
  stateOf(kept[0]).store(live);
  free(kept[0]);
  exit(0);
}

void damage(std::string_view what, const Shared &shared) {
  Outbox &first = shared.first->outbox(0);
  Outbox &second = shared.second->outbox(0);
  if (what == "cursor" || what == "both-cursors")
    first.cursors[kLane]--;
  if (what == "both-cursors")
    second.cursors[kLane] = __builtin_bswap64(first.cursors[kLane]);
  if (what == "pending") {
    free(allocate(1));
    first.words[(first.written - 1) % kMessageRing].store(addressOf(kept[7]));
  }
  if (what == "count")
    first.written += 5;
  if (what == "replay") {
    // Old pairs of messages lie there, each of which agreed once.
    const uint32_t skipped = first.written += 5;
    second.written = __builtin_bswap32(skipped);
  }
  if (what == "slab") {
    // As if a damaged list of runs had given this client a slab that is in use.
    const Word word = message(Message::Slab, kLane, addressOf(kept[7]) >> map::kChunkShift);
    first.words[first.written % kMessageRing].store(word.bits);
    second.words[first.written % kMessageRing].store(reflect(word.bits, first.written));
    second.written = __builtin_bswap32(++first.written);
  }
  if (what == "orders")
    shared.first->ordersDone.store(shared.first->ordersDone.load() - 1);
  if (what == "signals") {
    usleep(10000);
    shared.first->serverSleeps.store(0);
    first.isWaiting.store(1);
    first.slabsSentBy = 12345;
  }
  if (what == "batch") {
    REQUIRE(mprotect(shared.replies, page_size(), PROT_READ | PROT_WRITE) != 0);
    shared.replies->supplies()[kLane].draws[0].place.store(addressOf(kept[7]));
  }
  if (what == "guard")
    store_bytes(reinterpret_cast<char *>(shared.first) - 1, 0, 1);
}
// NOLINTEND(clang-analyzer-*)

void churn() {
  static char *others[64];
  for (size_t round = 0; round < 30000; round++) {
    char *block = allocate(kSize);
    for (const char *live : kept)
      REQUIRE(block != live);
    free(std::exchange(others[round % 64], block));
  }
}

} // namespace

int main(int /*argc*/, char **argv) {
  const Shared shared = findShared();
  churn();
  for (char *&block : kept)
    block = allocate(kSize);
  const std::string_view what = argv[1];
  if (what.find("table") == 0)
    damageTable(what);
  else
    damage(what, shared);
  churn();
}
