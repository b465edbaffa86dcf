// The index of backend=shadow, in the interleavings that threads meet only rarely.
#include "in_child.h"
#include "shadow/quick.h"

#include <gtest/gtest.h>

namespace secheap::shadow::index {
namespace {

void readAcrossReuse() {
  ASSERT_TRUE(reserve());
  start(Layout::Chunked, 0);
  constexpr uintptr_t kLine = 0x10000000;
  const Block first = {kLine + 512, 2000};
  uintptr_t other = 0;
  ASSERT_EQ(add(first, other), Added::Done);
  const size_t granule = granuleOf(first.start);
  const EntryPage &page = *spanOf(granule)->state().page();
  const uint16_t entry = page.entries[granule % kPageEntries].load();
  EXPECT_EQ(decode(page, granule, entry).size, first.size);

  Block removed = {};
  ASSERT_TRUE(remove(first.start, removed));
  const Block second = {kLine + 16, 3000};
  ASSERT_EQ(add(second, other), Added::Done);
  const Block stale = decode(page, granule, entry);
  EXPECT_LE(stale.start + reachOf(stale), second.start + reachOf(second));
}

TEST(ShadowIndex, AStaleEntryNeverTakesTheSizeOfALaterBlock) {
  EXPECT_EQ(test::inChild("",
                          [] {
                            readAcrossReuse();
                            return 0;
                          }),
            0);
}

} // namespace
} // namespace secheap::shadow::index
