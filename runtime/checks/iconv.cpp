#include "checks/iconv.h"

#include "checks/judged.h"

#include <errno.h>

namespace secheap::checks {
namespace {

bool ranOutOfRoom(size_t result) { return result == static_cast<size_t>(-1) && errno == E2BIG; }

} // namespace

size_t Iconv::convert(const Call &call, Function function, void *descriptor, char **in,
                      size_t *inLeft, char **out, size_t *outLeft) {
  judgeBytesAt(call, static_cast<void *>(in), sizeof *in, true);
  judgeBytesAt(call, static_cast<void *>(out), sizeof *out, true);
  if (in && *in && inLeft) {
    judgeBytesAt(call, inLeft, sizeof *inLeft, true);
    judgeBytesAt(call, *in, *inLeft, false);
  }
  if (!out || !*out || !outLeft)
    return function(descriptor, in, inLeft, out, outLeft);
  judgeBytesAt(call, outLeft, sizeof *outLeft, true);
  char *const start = *out;
  const size_t room = roomAt(addressOf(start), true);
  if (*outLeft <= room)
    return function(descriptor, in, inLeft, out, outLeft);

  // A descriptor's state cannot be copied, but a conversion can be resumed: first within the room,
  // then aside, which shows whether anything more would have been written.
  const int savedErrno = errno;
  auto resume = [&](char *into, size_t limit, size_t &made) {
    size_t left = limit;
    errno = savedErrno;
    const size_t result = function(descriptor, in, inLeft, &into, &left);
    made = limit - left;
    *out += made;
    *outLeft -= made;
    return result;
  };
  size_t inRoom = 0;
  size_t result = resume(start, room, inRoom);
  if (!ranOutOfRoom(result))
    return result;

  char aside[64];
  size_t beyond = 0;
  result = resume(aside, min(sizeof aside, *outLeft), beyond);
  const int resultErrno = errno;
  judgeBytesAt(call, start, inRoom + beyond, true);
  os::libc->memcpy(start + inRoom, aside, beyond);
  errno = resultErrno;
  if (beyond == 0 || !ranOutOfRoom(result))
    return result;
  errno = savedErrno;
  return function(descriptor, in, inLeft, out, outLeft);
}

} // namespace secheap::checks
