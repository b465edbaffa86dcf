// Type buckets. Untyped blocks, plain data and types that hold pointers never share a slab or an
// address, so a stale pointer to one kind cannot meet a block of another.
#pragma once

#include "heap/settings.h"
#include "secheap/abi.h"

namespace secheap::heap {

using Bucket = uint32_t;

inline constexpr Bucket kUntypedBucket = 0;
inline constexpr Bucket kPlainBucket = 1;
inline constexpr Bucket kFirstPointerBucket = 2;
inline constexpr Bucket kMostBuckets = 32;
// Stands in the tables of an isolated heap, which has no buckets.
inline constexpr Bucket kIsolatedBucket = kMostBuckets;

// A secret decides which types share a bucket. Before start-up all are untyped.
SECHEAP_INLINE Bucket bucketOf(uint64_t token) {
  const uint32_t pointerBuckets = settings->pointerBuckets;
  if (token == abi::kUntyped || pointerBuckets == 0)
    return kUntypedBucket;
  if (!(token & abi::kHoldsPointers))
    return kPlainBucket;
  const uint64_t hash = (token ^ settings->keys->bucketMask) * settings->keys->bucketFactor;
  return kFirstPointerBucket + static_cast<Bucket>((hash >> 32) * pointerBuckets >> 32);
}

// One size class of one bucket. Each lane has its own pools and queues.
using Lane = uint32_t;

inline constexpr Lane kMostLanes = kMostBuckets * kClassCount;

constexpr Lane laneOf(Bucket bucket, SizeClass sizeClass) {
  return bucket * kClassCount + sizeClass;
}
constexpr SizeClass classOfLane(Lane lane) { return lane % kClassCount; }

inline Lane laneCount() {
  const uint32_t pointerBuckets = settings->pointerBuckets;
  return laneOf(pointerBuckets == 0 ? 1 : kFirstPointerBucket + pointerBuckets, 0);
}

} // namespace secheap::heap
