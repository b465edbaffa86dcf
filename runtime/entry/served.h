// Where allocate.h goes under backend=server. Each ends in a tail call of `otherwise` if it cannot
// do the work, and is out of line so that the plain paths save no registers for it.
#pragma once

#include "server/quick.h"

namespace secheap::entry {

template <bool kIsAlone = true, class Otherwise>
SECHEAP_NOINLINE void *allocateServed(size_t size, heap::Bucket bucket, Otherwise otherwise) {
  if constexpr (kIsAlone)
    if (!__libc_single_threaded)
      return allocateServed<false>(size, bucket, otherwise);
  heap::Draw slot;
  heap::SizeClass source = 0;
  if (SECHEAP_UNLIKELY(!server::drawQuickly<kIsAlone>(size, bucket, slot, source)))
    return otherwise();
  return heap::activate(slot, size, heap::shapeOf(source));
}

template <auto kOtherwise, bool kIsAlone = true, class... Arguments>
SECHEAP_NOINLINE void releaseServed(void *block, Arguments... arguments) {
  if constexpr (kIsAlone)
    if (!__libc_single_threaded)
      return releaseServed<kOtherwise, false>(block, arguments...);
  if (SECHEAP_UNLIKELY(!server::releaseQuickly<kIsAlone>(addressOf(block))))
    return kOtherwise(block, arguments...);
  heap::prefetchAround(addressOf(block));
}

} // namespace secheap::entry
