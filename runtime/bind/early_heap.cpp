#include "bind/early_heap.h"

#include "os/syscall.h"

#include <sys/mman.h>

namespace secheap::bind {
namespace {

constexpr size_t kBytes = 1 * kMiB;

} // namespace

// Each block has its size before it.
void *allocateEarly(size_t size, size_t alignment) {
  Range &used = process.value.earlyBlocks;
  if (used.low == 0) {
    // Not by way of os/memory.h, which may have to ask libc for the size of a page.
    const long start =
        os::call(SYS_mmap, 0, kBytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    used.low = used.high = os::failed(start) ? 0 : start;
  }
  if (used.low == 0 || max(size, alignment) >= kBytes)
    return nullptr;
  const uintptr_t block = alignUp(used.high + sizeof size, alignment);
  if (block + size >= used.low + kBytes)
    return nullptr;
  storeTo(block - sizeof size, size);
  used.high = block + size + 1;
  return pointerTo(block);
}

size_t sizeOfEarly(const void *block) {
  return min(loadFrom<size_t>(addressOf(block) - sizeof(size_t)),
             process->earlyBlocks.high - addressOf(block));
}

} // namespace secheap::bind
