#include "checks/indirect.h"

#include "os/syscall.h"

#include <errno.h>
#include <sys/syscall.h>
#include <sys/uio.h>

namespace secheap::checks {
namespace {

// The sizes that io.def spells out.
static_assert(sizeof(iovec) == 16 && sizeof(msghdr) == 56 && sizeof(mmsghdr) == 64);

constexpr size_t kSmallestPage = 4 * kKiB;

// The kernel refuses more vectors than this, and takes no more messages.
constexpr size_t kMostListed = UIO_MAXIOV;

bool judgeBuffer(const Call &call, const void *buffer, size_t bytes, bool writes) {
  if (!buffer || SECHEAP_LIKELY(bytes <= roomAt(addressOf(buffer), writes)))
    return true;
  judgeAt(call, addressOf(buffer), bytes, writes);
  return false;
}

// Judges the array that the call was given, and says whether it can be followed.
bool judgeList(const Call &call, size_t count) {
  const size_t bytes = call.bytesOf(1, count);
  if (SECHEAP_LIKELY(bytes <= call.roomOf(1)))
    return isReadable(call.addressOf(1), bytes);
  judge(call, 1, bytes);
  return false;
}

void judgeEach(const Call &call, const iovec *vectors, size_t count) {
  for (size_t i = 0; i < count; i++)
    judgeBuffer(call, vectors[i].iov_base, vectors[i].iov_len, call.row.accesses[0].writes);
}

void judgeMessage(const Call &call, const msghdr &message) {
  const bool writes = call.row.accesses[0].writes;
  // On receipt the name's length is a limit, which may be generous: only the family is certain.
  const size_t mostName = writes ? sizeof(sa_family_t) : sizeof(sockaddr_storage);
  judgeBuffer(call, message.msg_name, min(size_t{message.msg_namelen}, mostName), writes);
  judgeBuffer(call, message.msg_control, message.msg_controllen, writes);
  const size_t bytes = message.msg_iovlen * sizeof(iovec);
  if (message.msg_iovlen <= kMostListed && judgeBuffer(call, message.msg_iov, bytes, false) &&
      isReadable(addressOf(message.msg_iov), bytes))
    judgeEach(call, message.msg_iov, message.msg_iovlen);
}

} // namespace

bool isReadable(uintptr_t address, size_t bytes) {
  if (address < kSmallestPage || address + bytes < address || bytes == 0)
    return false;
  // Most lie in the caller's frame or in a block, and cost no system call.
  const uintptr_t frame = addressOf(__builtin_frame_address(0));
  if (address >= frame && address + bytes - frame <= kSmallestPage)
    return true;
  if (const size_t room = map::roomAt(address); room != map::kUnbounded && bytes <= room)
    return true;
  // The kernel reads the signal set before it refuses the request, so this changes nothing.
  constexpr int kNoRequest = -1;
  constexpr size_t kSetSize = 8;
  for (uintptr_t page = address - address % kSmallestPage; page < address + bytes;
       page += kSmallestPage)
    if (os::call(SYS_rt_sigprocmask, kNoRequest, page, 0, kSetSize) != -EINVAL)
      return false;
  return true;
}

void judgeVectors(const Call &call) {
  const size_t count = call.countOf(1);
  if (count <= kMostListed && judgeList(call, count))
    judgeEach(call, pointerTo<iovec>(call.addressOf(1)), count);
}

void judgeMessages(const Call &call) {
  const size_t count = min(call.countOf(1), kMostListed);
  if (!judgeList(call, count))
    return;
  for (size_t i = 0; i < count; i++)
    judgeMessage(call, *pointerTo<msghdr>(call.addressOf(1) + call.bytesOf(1, i)));
}

} // namespace secheap::checks
