// The mapping of one large block: accessible up to the page that holds its end, and no further.
#pragma once

#include "base/compiler.h"

namespace secheap::heap {

struct Mapping {
  uintptr_t base;
  size_t open;     // Accessible bytes: whole pages.
  size_t touched;  // Bytes that may be resident: as many, or more.
  size_t capacity; // Mapped bytes: whole chunks, and at least a page more than are open.
  // The block is larger than any that had been freed before it was made. glibc would have given it
  // a mapping of its own, and would unmap that.
  bool isUnprecedented;

  // Its chunks are not in the page map yet.
  bool create(size_t openBytes, size_t spareBytes, size_t alignment);

  // Keeps the contents. At a new base, the chunks are not in the page map yet.
  bool resize(size_t openBytes);

  // Moves the guard within the capacity, and keeps every page.
  bool setOpen(size_t openBytes);

  // Takes the pages of an inaccessible mapping to a new address. What is left of that stays in
  // `from` if it has pages for another block, and is unmapped otherwise.
  bool createFrom(Mapping &from, size_t openBytes, size_t spareBytes);
};

} // namespace secheap::heap
