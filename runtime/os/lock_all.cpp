#include "os/lock_all.h"

#include "os/mappings.h"
#include "os/module.h"
#include "os/syscall.h"

#include <errno.h>
#include <sys/mman.h>
#include <sys/resource.h>

namespace secheap::os {
namespace {

bool hasLargeGaps(const Segments &segments) { return segments.gapBytes() >= 256 * kKiB; }

// A program may have made its own variables inaccessible, and those lie in a segment.
bool isGap(const Mapping &mapping) {
  const auto surrounds = [&](const Segments &segments) {
    return segments.extent().meets(mapping.range) && !segments.meets(mapping.range);
  };
  return !mapping.isReadable && !firstModuleThat(surrounds).empty();
}

template <class Visit> bool forEachButGaps(Visit visit) {
  const auto forward = [](const Mapping &mapping, void *context) {
    if (!isGap(mapping))
      (*static_cast<Visit *>(context))(mapping);
  };
  return forEachMapping(forward, &visit);
}

bool fitsWithoutGaps() {
  size_t bytes = 0;
  rlimit limit = {};
  return forEachButGaps([&](const Mapping &mapping) { bytes += mapping.range.bytes(); }) &&
         call(SYS_prlimit64, 0, RLIMIT_MEMLOCK, 0, &limit) == 0 && bytes <= limit.rlim_cur;
}

bool lockAllButGaps(int flags) {
  // First, so that what another thread maps meanwhile is locked too.
  if ((flags & MCL_FUTURE) && failed(call(SYS_mlockall, flags & ~MCL_CURRENT)))
    return false;
  bool isLocked = true;
  const bool isListed = forEachButGaps([&](const Mapping &mapping) {
    const auto [low, high] = mapping.range;
    // The kernel's own page of code cannot be locked.
    isLocked &= !failed(call(SYS_mlock2, low, high - low, MLOCK_ONFAULT)) || !mapping.isWritable;
    // This fails where it cannot fault a page in, which mlockall ignores.
    if (!(flags & MCL_ONFAULT))
      call(SYS_mlock, low, high - low);
  });
  return isListed && isLocked;
}

} // namespace

long lockAllMemory(int flags) {
  const long result = call(SYS_mlockall, flags);
  const bool mayFit = result == -ENOMEM && !firstModuleThat(hasLargeGaps).empty();
  return mayFit && fitsWithoutGaps() && lockAllButGaps(flags) ? 0 : result;
}

} // namespace secheap::os
