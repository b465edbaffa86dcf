// The heap under ThreadSanitizer, which fails the program if it sees a race.
#include "heap/arena.h"
#include "heap_fixture.h"
#include "model_heap.h"

#include <gtest/gtest.h>

#include <atomic>
#include <mutex>
#include <thread>

namespace secheap::test {
namespace {

template <class Work> void onThreads(unsigned count, Work work) {
  heap();
  std::vector<std::thread> threads;
  threads.reserve(count);
  for (unsigned id = 0; id < count; id++)
    threads.emplace_back(work, id);
  for (std::thread &thread : threads)
    thread.join();
}

TEST(Races, BlocksPassBetweenThreads) {
  std::mutex lock;
  std::vector<ModelHeap::Block> mailbox;
  onThreads(4, [&](unsigned id) {
    ModelHeap model(id, id == 0 ? 19 : 12, false);
    for (int round = 0; round < 12; round++) {
      model.run(2000, 400);
      std::vector<ModelHeap::Block> passed = model.handOver();
      {
        const std::scoped_lock locked(lock);
        mailbox.swap(passed);
      }
      model.adopt(passed);
    }
    model.releaseAll();
  });
  for (const ModelHeap::Block &block : mailbox)
    release(block.start);
  EXPECT_EQ(heap::measureUsage().smallBlocks, 0U);
}

TEST(Races, ThreadsComeAndGo) {
  for (unsigned wave = 0; wave < 10; wave++) {
    onThreads(6, [&](unsigned id) {
      ModelHeap model(wave * 6 + id, 12, false);
      model.run(size_t{10} << id, 50);
      model.releaseAll();
    });
  }
  EXPECT_EQ(heap::measureUsage().smallBlocks, 0U);
}

// The end of a fork must not unlock an arena that was made, and locked, since it began to unlock.
TEST(Races, ArenasAreMadeAroundForks) {
  std::atomic<bool> done{false};
  onThreads(2, [&](unsigned id) {
    while (id == 0 && !done.load(std::memory_order_relaxed)) {
      heap().beforeFork();
      heap().afterFork(false);
    }
    for (int round = 0; id == 1 && round < 200; round++) {
      heap::Arena *arena = heap::Arena::create(heap::Arena::Use::Isolated);
      heap::Draw slot;
      heap::Shape shape;
      ASSERT_TRUE(arena->drawOne(0, true, slot, shape));
      arena->clear();
    }
    done = done || id == 1;
  });
}

// A lookup of a stale pointer may say anything of it, but must stay inside the tables.
TEST(Races, LookupsMeetSlabsThatChangeHands) {
  std::atomic<uintptr_t> stale{0};
  std::atomic<bool> done{false};
  onThreads(2, [&](unsigned id) {
    while (id == 0 && !done.load(std::memory_order_relaxed)) {
      const map::Place place = map::describe(stale.load(std::memory_order_relaxed));
      ASSERT_LE(place.size, 300000U);
    }
    for (size_t round = 0; id == 1 && round < 60; round++) {
      const size_t size = round % 4 == 3 ? 300000 : 200 + round % 4 * 900;
      std::vector<char *> blocks(2 * kMiB / size);
      for (char *&block : blocks)
        block = allocate(size);
      stale.store(addressOf(blocks[round % blocks.size()]), std::memory_order_relaxed);
      for (char *block : blocks)
        release(block);
    }
    done = true;
  });
}

} // namespace
} // namespace secheap::test
