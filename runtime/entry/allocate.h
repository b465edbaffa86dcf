// The fast paths of malloc and free. They take no lock and make no system call; whatever else there
// is to do, or to doubt, goes to the allocator by a tail call.
#pragma once

#include "bind/early_heap.h"
#include "bind/process.h"
#include "defences/defences.h"
#include "entry/served.h"

namespace secheap::entry {

using bind::Gate;
using bind::process;

// These set errno if they fail.
void *allocateSlowly(const heap::Request &request);
void *allocateSlowly(size_t size, size_t alignment = heap::kMinAlignment, bool zeroed = false,
                     map::Family family = map::Family::Malloc,
                     heap::Bucket bucket = heap::kUntypedBucket);

void releaseSlowly(void *block, report::Caller caller, map::Family family, size_t size);

// Calls `otherwise` if the thread's queue cannot serve the request.
template <class Otherwise>
SECHEAP_INLINE void *allocateOr(const Gate &gate, size_t size, heap::Bucket bucket,
                                Otherwise otherwise) {
  size_t sizeClass = 0;
  heap::Draw slot;
  heap::Shape shape;
  if (SECHEAP_UNLIKELY(!gate.allocation.admits(size, sizeClass) ||
                       !heap::pop(heap::queuesAtFixedOffset()[heap::laneOf(bucket, 0) + sizeClass],
                                  size, slot, shape)))
    return gate.isServed.load() ? allocateServed(size, bucket, otherwise) : otherwise();
  return heap::activate(slot, size, shape);
}

// Null in that case.
SECHEAP_INLINE void *allocateQueued(const Gate &gate, size_t size, heap::Bucket bucket) {
  return allocateOr(gate, size, bucket, [] { return nullptr; });
}

// Null also if there is no memory, so that operator new can go on to its rules for that.
SECHEAP_INLINE void *newDirectly(size_t size) {
  const auto direct = process->newGate.allocateDirectly.acquire();
  return direct ? direct(size) : nullptr;
}

// The first thing to try where those have not served. Null in the same case.
SECHEAP_INLINE void *allocateWithSteps(const Gate &gate, size_t size, heap::Bucket bucket,
                                       map::Family family, bool zeroed = false) {
  return gate.takesSteps.load() ? defences::allocateQueued(size, bucket, family, zeroed) : nullptr;
}

SECHEAP_INLINE void *allocate(size_t size, heap::Bucket bucket = heap::kUntypedBucket) {
  return allocateOr(process->mallocGate, size, bucket, [=]() __attribute__((always_inline)) {
    if (const auto direct = process->mallocGate.allocateDirectly.acquire())
      return direct(size);
    return allocateSlowly(size, heap::kMinAlignment, false, map::Family::Malloc, bucket);
  });
}

SECHEAP_INLINE bool findSmall(const Gate &gate, void *block, map::Slot &slot) {
  return SECHEAP_LIKELY(gate.freesPlainly.load()) && heap::findSmall(addressOf(block), slot);
}

template <class Otherwise>
SECHEAP_INLINE void releaseOr(const Gate &gate, void *block, Otherwise otherwise) {
  map::Slot slot;
  if (SECHEAP_UNLIKELY(!findSmall(gate, block, slot) || !heap::freeSmall(slot)))
    return otherwise();
  heap::prefetchAround(addressOf(block));
  heap::countFree(*slot.table);
}

// For what releaseOr() has left.
SECHEAP_INLINE void releaseOtherwise(const Gate &gate, void *block, report::Caller caller,
                                     map::Family family, size_t size) {
  if (!block)
    return;
  if (const auto direct = gate.releaseDirectly.acquire(); direct && !bind::isEarlyBlock(block))
    return direct(block, caller);
  releaseSlowly(block, caller, family, size);
}

SECHEAP_INLINE void release(void *block, report::Caller caller, size_t size = heap::kAnySize) {
  releaseOr(process->mallocGate, block, [=]() __attribute__((always_inline)) {
    releaseOtherwise(process->mallocGate, block, caller, map::Family::Malloc, size);
  });
}

// The symbol is free's, or says after "_Zd" which delete it is.
constexpr heap::Disposal disposalBy(const char *symbol) {
  if (symbol[0] == 'f')
    return {{"free"}};
  if (symbol[3] == 'a')
    return {{"operator delete[]"}, map::Family::NewArray};
  return {{"operator delete"}, map::Family::New};
}

} // namespace secheap::entry
