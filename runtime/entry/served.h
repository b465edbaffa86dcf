// Where allocate.h goes under backend=server, in place of the thread's queue. It ends in a tail
// call of `otherwise` if it cannot do the work, and is out of line so that the plain path saves no
// registers for it.
#pragma once

#include "server/quick.h"

namespace secheap::entry {

template <bool kIsAlone = true, class Otherwise>
SECHEAP_NOINLINE void *allocateServed(size_t size, heap::Bucket bucket, Otherwise otherwise) {
  if constexpr (kIsAlone)
    if (!os::isAlone())
      return allocateServed<false>(size, bucket, otherwise);
  heap::Draw slot;
  heap::SizeClass source = 0;
  if (SECHEAP_UNLIKELY(!server::drawQuickly<kIsAlone>(size, bucket, slot, source)))
    return otherwise();
  return heap::activate(slot, size, heap::shapeOf(source));
}

} // namespace secheap::entry
