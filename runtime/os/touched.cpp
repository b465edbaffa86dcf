#include "os/touched.h"

#include "os/memory.h"
#include "os/sandbox.h"

#include <sys/ioctl.h>

namespace secheap::os {
namespace {

// PAGEMAP_SCAN, which older headers lack.
struct Region {
  uint64_t start, end, categories;
};
struct Search {
  uint64_t size, flags, start, end, walkEnd, regions, mostRegions, mostPages;
  uint64_t inverted, allOf, anyOf, returned;
};
constexpr unsigned long kSearch = _IOWR('f', 16, Search);
constexpr uint64_t kIsPresent = 1 << 3;
constexpr uint64_t kIsSwapped = 1 << 4;

} // namespace

bool TouchedPages::search(Range pages, Part &found) const {
  Region region = {};
  Search request = {sizeof request,          0,         pages.low, pages.high, 0,
                    addressOf(&region),      1,         0,         0,          0,
                    kIsPresent | kIsSwapped, kIsPresent};
  const long count = file.control(kSearch, &request);
  found = {{region.start, region.end}, region.categories != 0};
  return !failed(count);
}

TouchedPages::Part TouchedPages::lookAtEach(Range pages) {
  constexpr uint64_t kPresent = uint64_t{1} << 63;
  constexpr uint64_t kSwapped = uint64_t{1} << 62;
  const size_t page = pageSize();
  const auto kindAt = [&](uintptr_t at) {
    return entries[(at - loaded.low) / page] & (kPresent | kSwapped);
  };
  for (uintptr_t at = pages.low; at < pages.high; at += page, looks++) {
    if (!loaded.holds(at)) {
      loaded = {at, min(pages.high, at + kMostPages * page)};
      const size_t bytes = loaded.bytes() / page * sizeof *entries;
      if (file.readAt(entries, bytes, at / page * sizeof *entries) != static_cast<long>(bytes)) {
        loaded = {};
        return {{at, pages.high}, false};
      }
    }
    if (kindAt(at) == 0)
      continue;
    uintptr_t end = at + page;
    while (end < min(loaded.high, pages.high) && kindAt(end) == kindAt(at))
      end += page;
    return {{at, end}, kindAt(at) == kPresent};
  }
  return {};
}

TouchedPages::Part TouchedPages::firstIn(Range pages) {
  if (Part found = {};
      pages.low >= pages.high || (canSearch && maySurvive({SYS_ioctl}) && search(pages, found)))
    return found;
  canSearch = false;
  return lookAtEach(pages);
}

} // namespace secheap::os
