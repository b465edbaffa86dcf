#include "os/stack_range.h"

#include "base/atomic.h"
#include "os/memory.h"
#include "os/module.h"
#include "os/process.h"

#include <elf.h>
#include <pthread.h>

extern "C" void *__libc_stack_end;

namespace secheap::os {
namespace {

// The kernel keeps other mappings much further from the first stack than this.
constexpr size_t kSurelyFirstStack = 4 * kMiB;

// Less than the size of glibc's thread descriptor, and more than the offset of its stack's bounds.
#if defined(__x86_64__)
constexpr size_t kDescriptorBytes = 1920;
#else
constexpr size_t kDescriptorBytes = 1536;
#endif

// On AArch64 a thread's variables lie between its descriptor and the top of its stack.
size_t bytesAboveDescriptor;

Atomic<uintptr_t> firstStackLow; // The lowest page that was found to belong to it.
Atomic<uintptr_t> holeBelowFirstStack;

SECHEAP_THREAD_LOCAL bool knowsOwnStack;
SECHEAP_THREAD_LOCAL Range ownStack; // Empty in the first thread.
SECHEAP_THREAD_LOCAL Range lastOtherStack;

// glibc puts a thread's descriptor at the top of its stack, and in it the stack's start and size,
// side by side. Their offset is private, but no other two words describe a range that ends there.
Range stackDescribedAt(uintptr_t at) {
  const auto low = loadFrom<uintptr_t>(at);
  const auto size = loadFrom<size_t>(at + sizeof low);
  const bool fits = low >= 64 * kKiB && low < at && size >= 16 * kKiB &&
                    low + size - at < 8 * kKiB + bytesAboveDescriptor;
  return fits ? Range{low, low + size} : Range{};
}

SECHEAP_COLD void findOwnStack() {
  const uintptr_t descriptor = pthread_self();
  Range found = {};
  for (size_t offset = 0; offset < kDescriptorBytes && found.high == 0; offset += sizeof(uintptr_t))
    found = stackDescribedAt(descriptor + offset);
  ownStack = found;
  __atomic_signal_fence(__ATOMIC_RELEASE);
  knowsOwnStack = true;
}

// Upwards, since a read below the stack would make it grow.
SECHEAP_COLD bool reachesFirstStack(uintptr_t address, uintptr_t top) {
  const uintptr_t known = firstStackLow.load() ? firstStackLow.load() : top;
  const uintptr_t start = alignDown(address, pageSize());
  for (uintptr_t page = start; page < known; page += pageSize()) {
    if (!isReadable(page)) {
      holeBelowFirstStack.store(page);
      return false;
    }
  }
  firstStackLow.store(min(start, known));
  return true;
}

SECHEAP_INLINE bool isInFirstStack(uintptr_t address) {
  const uintptr_t top = addressOf(__libc_stack_end);
  return top - address < kSurelyFirstStack ||
         (top - address < kMostStackBytes && address > holeBelowFirstStack.load() &&
          reachesFirstStack(address, top));
}

} // namespace

void measureThreadLocals() {
#if defined(__aarch64__)
  forEachModule([](const Module &module) {
    // Alignment costs room before the variables, after them, and under the descriptor.
    if (const Elf64_Phdr *segment = module.segmentOfType(PT_TLS))
      bytesAboveDescriptor += segment->p_memsz + 4 * segment->p_align;
    return false;
  });
#endif
}

Range ownStackAbove(uintptr_t pointer) {
  if (SECHEAP_UNLIKELY(!knowsOwnStack))
    findOwnStack();
  if (ownStack.high != 0)
    return ownStack.holds(pointer) ? Range{pointer, ownStack.high} : Range{};
  return isInFirstStack(pointer) ? Range{pointer, addressOf(__libc_stack_end)} : Range{};
}

bool isInThreadStack(uintptr_t address) {
  if (ownStackAbove(address).high != 0 || lastOtherStack.holds(address) || isInFirstStack(address))
    return true;
  // The arguments and the environment lie between the first frame and the program's name.
  if (address >= addressOf(__libc_stack_end) && address < auxiliaryValue(AT_EXECFN))
    return true;
  if (!isReadable(address))
    return false;
  for (uintptr_t at = alignDown(address, sizeof at); at - address + sizeof at < kMostStackBytes;
       at += sizeof at) {
    if ((at + sizeof at) % pageSize() == 0 && !isReadable(at + sizeof at))
      break;
    if (const Range found = stackDescribedAt(at); found.holds(address)) {
      lastOtherStack = found;
      return true;
    }
  }
  return false;
}

} // namespace secheap::os
