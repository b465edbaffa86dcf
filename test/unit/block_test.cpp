#include "heap/supplier.h"
#include "heap_fixture.h"

#include <gtest/gtest.h>

#include <cstring>
#include <set>
#include <thread>

namespace secheap::test {
namespace {

map::Slot slotOf(const char *block) { return map::slotAround(addressOf(block)); }

bool isSound(const char *block) {
  map::Slot slot;
  return heap::findSmall(addressOf(block), slot);
}

TEST(Canary, CoversUpToEightBytesAndNoneOfTheBlock) {
  for (size_t size = 0; size < 600; size++) {
    char *block = allocate(size);
    memset(block, 0xff, size);
    ASSERT_TRUE(isSound(block)) << size;
    ASSERT_GE(static_cast<unsigned char>(block[size]), 0x80);
    for (size_t at = size; at < min(size + 8, slotOf(block).slotSize); at++) {
      block[at] ^= 1;
      ASSERT_FALSE(isSound(block)) << size << " " << at;
      block[at] ^= 1;
    }
    release(block);
  }
}

TEST(Canary, DiffersFromBlockToBlock) {
  std::set<uint64_t> seen;
  char *blocks[1000];
  for (char *&block : blocks) {
    block = allocate(16);
    EXPECT_TRUE(seen.insert(loadFrom<uint64_t>(addressOf(block) + 16)).second);
  }
  for (char *block : blocks)
    release(block);
}

TEST(Canary, DoesNotShowInABlockThatGrewOverIt) {
  for (const size_t size : {size_t{32}, size_t{300000}}) {
    char *block = allocate(size);
    ASSERT_EQ(reallocate(block, size + 12), block);
    EXPECT_EQ(loadFrom<uint64_t>(addressOf(block) + size), 0U);
    release(block);
  }
}

TEST(Claim, FailsOnceTheStateHasChanged) {
  std::thread([] {}).join(); // A process with one thread has no race to lose.
  char *block = allocate(24);
  const map::Slot stale = slotOf(block);
  release(block);
  EXPECT_FALSE(heap::claim(stale));
}

// A free counts after it has made its slot free, by when the slab's record may serve another.
TEST(Blocks, LateCountsLeaveALoanAlone) {
  heap();
  heap::Arena *arena = heap::Arena::create(heap::Arena::Use::Lending);
  heap::Slab *slab = arena->lend(0);
  slab->table.dueAt.store(slab->table.frees.load());
  slab->retaken -= slab->usable;
  for (size_t index = 0; index < slab->table.slotCount; index++)
    if (slab->table.states()[index].load() == map::kNeverUsed)
      slab->table.states()[index].store(map::kFree);
  heap::countFree(slab->table);
  EXPECT_TRUE(heap::isOnLoan(map::tableAt(slab->run->base)));
  arena->takeBack(*slab);
}

} // namespace
} // namespace secheap::test
