#include "defences/wipe.h"

namespace secheap::defences {
namespace {

using Words = uint64_t __attribute__((vector_size(16), may_alias));

// Both arguments are multiples of 16.
SECHEAP_INLINE bool isWiped(uintptr_t address, size_t bytes) {
  const auto *words = pointerTo<const Words>(address);
  Words any = {};
  for (size_t index = 0; index < bytes / sizeof(Words); index++)
    any |= words[index];
  return (any[0] | any[1]) == 0;
}

SECHEAP_COLD void reportChanged(uintptr_t slot, size_t bytes, report::Caller caller) {
  size_t offset = 0;
  while (offset + 1 < bytes && loadFrom<char>(slot + offset) == 0)
    offset++;
  report::raise({report::Kind::HeapUseAfterFree, caller, report::Access::PastWrite, slot + offset,
                 1, map::describe(slot + offset)});
  heap::zeroSparingly(slot, bytes);
}

} // namespace

void checkWiped(uintptr_t slot, size_t bytes, report::Caller caller) {
  if (SECHEAP_UNLIKELY(!isWiped(slot, bytes)))
    reportChanged(slot, bytes, caller);
}

} // namespace secheap::defences
