// Memory that a rule needs for the length of one call. It does not come from the heap, since many
// calls are allowed in signal handlers, and as a rule not from the kernel, which a sandbox may
// forbid.
#pragma once

#include "checks/cleanup.h"
#include "checks/room.h"

namespace secheap::checks {

class Scratch {
public:
  Scratch() = default;
  ~Scratch() {
    if (start)
      release();
  }
  Scratch(const Scratch &) = delete;
  Scratch &operator=(const Scratch &) = delete;

  // In place of what it held. The result is aligned to kLeastPageBytes, or null if memory ran out.
  char *reserve(size_t bytes);
  void release();

  // For a call that may block. `isLibcs` says that none of the program's code runs in it.
  Cleanup releaseAfter(bool isLibcs) {
    void (*undo)(void *) = [](void *scratch) { static_cast<Scratch *>(scratch)->release(); };
    return {isLibcs ? undo : nullptr, this};
  }

private:
  char *start = nullptr;
  size_t mappedBytes = 0;
  uint64_t units = 0; // Its bits in the static pool.
};

// Scratch that lies in the frame if that is enough.
template <class Element> class Buffer {
public:
  explicit Buffer(size_t count)
      : start(count <= kFew ? few
                            : reinterpret_cast<Element *>(
                                  scratch.reserve(saturatingMultiply(count, sizeof(Element))))) {}

  // Null if memory ran out.
  Element *data() const { return start; }

private:
  static constexpr size_t kFew = 512 / sizeof(Element);

  Scratch scratch;
  Element *start;
  alignas(16) Element few[kFew];
};

} // namespace secheap::checks
