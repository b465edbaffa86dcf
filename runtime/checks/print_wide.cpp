#include "checks/print_into.h"

#include <errno.h>
#include <stdlib.h>

namespace secheap::checks {
namespace {

constexpr size_t kAsideElements = 128;
constexpr wchar_t kUnwritten = static_cast<wchar_t>(-2);

// How many elements the call stores when its limit is `size`. vswprintf fails alike for want of
// room and for a bad character, so only the buffer can tell.
size_t storedWithin(const Call &call, wchar_t *aside, size_t size) {
  const size_t formatAt = static_cast<uint8_t>(call.row.accesses[1].pointer);
  const int flag = formatAt > 2 ? static_cast<int>(call.arguments[2]) : 0;
  for (size_t index = 0; index < size; index++)
    aside[index] = kUnwritten;
  ListCopy list(call);
  const int length = os::libc->__vswprintf_chk(aside, size, flag, size,
                                               pointerTo<wchar_t>(call.addressOf(1)), list.get());
  if (length >= 0)
    return static_cast<size_t>(length) + 1;
  while (size != 0 && aside[size - 1] == kUnwritten)
    size--;
  return size;
}

} // namespace

void judgeWideOutput(const Call &call) {
  const int savedErrno = errno; // For %m.
  const size_t limit = call.countOf(0);
  wchar_t small[kAsideElements];
  size_t size = min(limit, kAsideElements);
  size_t stored = storedWithin(call, small, size);
  // Some versions of glibc leave output that they cut short unterminated.
  while (stored + 1 >= size && size < limit) {
    size = min(limit, size * 4);
    auto *large = static_cast<wchar_t *>(malloc(size * sizeof(wchar_t)));
    if (!large)
      break;
    errno = savedErrno;
    stored = storedWithin(call, large, size);
    free(large);
  }
  if (call.bytesOf(0, stored) > call.roomOf(0))
    judge(call, 0, call.bytesOf(0, stored));
  errno = savedErrno;
}

} // namespace secheap::checks
