// The contract of an allocator: SecHeap's own heap, the heap server, or a foreign malloc. Start-up
// chooses one, and it serves the calls that the fast paths leave. No function changes errno.
#pragma once

#include "heap/bucket.h"
#include "report/error.h"

namespace secheap::heap {

struct Request {
  size_t size;
  size_t alignment = kMinAlignment; // A power of two.
  bool zeroed = false;
  map::Family family = map::Family::Malloc;
  bool grown = false;    // It replaces a smaller block.
  Arena *home = nullptr; // An isolated heap.
  Bucket bucket = kUntypedBucket;
};

inline constexpr size_t kAnySize = SIZE_MAX;
inline constexpr size_t kNoBlock = SIZE_MAX;

// How the program frees a block.
struct Disposal {
  report::Caller caller;
  map::Family family = map::Family::Malloc;
  size_t size = kAnySize;
};

// Whether malloc may pop the thread's queue, and free may claim a slot, without asking; and which
// of them must take the defences' steps on the way. Under Served the heap server's
// draws stand in for the queue, for calloc and realloc too, and free takes the direct path.
enum class FastPaths : uint8_t { None, WithSteps, WithStepsAtFree, Plain, Served };

// malloc and free themselves, for an allocator that has no use for the fast paths. They spare the
// usual call a Request and a Disposal. Either may be null. The first sets errno if it fails.
struct DirectPaths {
  void *(*allocate)(size_t size) = nullptr;
  void (*release)(void *block, report::Caller caller) = nullptr;
};

struct Allocator {
  // Null if there is no memory.
  void *(*allocate)(const Request &request);

  // These take any pointer but null, and report what is not a live block.
  void (*release)(void *block, const Disposal &disposal);
  // Null if there is no memory, and then the block is as it was.
  void *(*reallocate)(void *block, size_t size, report::Caller caller);
  // kNoBlock for what is not a live block.
  size_t (*sizeOf)(const void *block);

  // The fork handlers.
  void (*beforeFork)();
  void (*afterFork)(bool inChild);

  FastPaths mallocPaths = FastPaths::None;
  FastPaths newPaths = FastPaths::None;
  DirectPaths direct = {};
};

} // namespace secheap::heap
