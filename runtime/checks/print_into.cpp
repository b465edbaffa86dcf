#include "checks/print_into.h"

#include <errno.h>
#include <stdarg.h>

namespace secheap::checks {

// Clamping the limit would be simpler, but vsnprintf clears the buffer first, and programs rely on
// sprintf(text, "%s and more", text), which glibc keeps working.
bool printAside(const Call &call, size_t argumentCount, int &result) {
  // A _FORTIFY_SOURCE form has its flag and the buffer's size before the format.
  const size_t formatAt = static_cast<uint8_t>(call.row.accesses[1].pointer);
  const bool fortified = formatAt >= 3;
  const int flag = fortified ? static_cast<int>(call.arguments[formatAt - 2]) : 0;
  const size_t knownSize = fortified ? call.arguments[formatAt - 1] : map::kUnbounded;
  const char *format = pointerTo<char>(call.addressOf(1));
  char *buffer = pointerTo<char>(call.addressOf(0));
  const size_t limit = call.countOf(0);
  const int savedErrno = errno; // For %m.

  auto print = [&](char *into, size_t size) {
    va_list copy;
    va_copy(copy, *pointerTo<va_list>(call.arguments[argumentCount - 1]));
    errno = savedErrno;
    const int length =
        os::libc->__vsnprintf_chk(into, size, flag, size, format, reinterpret_cast<VaList>(&copy));
    va_end(copy);
    return length;
  };

  char aside[256];
  result = print(aside, sizeof aside);
  if (result < 0) {
    // It fails part way, after an unknown amount: let it, but within the buffer.
    result = print(buffer, min(min(limit, knownSize), call.roomOf(0)));
    return true;
  }
  const size_t whole = static_cast<size_t>(result) + 1;
  if (min(whole, limit) > call.roomOf(0))
    judge(call, 0, min(whole, limit));
  const size_t claimed = call.row.accesses[0].count.exists() ? limit : whole;
  if (whole > min(sizeof aside, limit) || claimed > knownSize) {
    errno = savedErrno;
    return false;
  }
  os::libc->memcpy(buffer, aside, whole);
  return true;
}

} // namespace secheap::checks
