#include "checks/members.h"

#include "checks/readable.h"

#include <aio.h>
#include <signal.h>
#include <sys/uio.h>
#include <unistd.h>

// A static program that does not use getopt must not get libc's for this reference.
#pragma weak optind

namespace secheap::checks {
namespace {

constexpr size_t kWord = sizeof(void *);

// Judges the strings of a list. Returns the list's bytes, or the least that exceed `room`.
size_t followList(const Call &call, uintptr_t list, size_t room) {
  for (size_t bytes = 0;; bytes += kWord) {
    if (bytes + kWord > room)
      return bytes + kWord;
    const uintptr_t place = list + bytes;
    if ((bytes == 0 || place % kLeastPageBytes == 0) && !isReadable(place, kWord))
      return bytes;
    const char *const text = pointerTo<char>(loadFrom<uintptr_t>(place));
    if (!text)
      return bytes + kWord;
    judgeStringAt(call, text);
  }
}

// The vectors of an access, or null if they cannot be followed.
const iovec *judgeVectorList(const Call &call, size_t access) {
  const size_t bytes = call.bytesOf(access, call.countOf(access));
  const bool whole = call.countOf(access) <= UIO_MAXIOV && judgeTouched(call, access, bytes) &&
                     isReadable(call.addressOf(access), bytes);
  return whole ? pointerTo<iovec>(call.addressOf(access)) : nullptr;
}

} // namespace

void judgeStringLists(const Call &call) {
  for (size_t access = 0; access < call.row.accessCount; access++)
    if (call.row.accesses[access].extent == Extent::Unknown && call.addressOf(access) != 0)
      judgeTouched(call, access, followList(call, call.addressOf(access), call.roomOf(access)));
}

void judgeSpawn(const Call &call) {
  judgeStringLists(call);
  judgeArgument<2, abi::size::kSpawnActions.factor, false>(call);
  judgeArgument<3, abi::size::kSpawnAttributes.factor, false>(call);
}

void judgeMembers(const Call &call, unsigned strings, unsigned lists) {
  const auto *const words = wholeAt<uintptr_t>(call, call.row.accesses[0].pointer, call.countOf(0));
  for (size_t word = 0; words && word < call.countOf(0) / kWord; word++) {
    if (strings >> word & 1)
      judgeStringAt(call, pointerTo<char>(words[word]));
    if (const uintptr_t list = lists >> word & 1 ? words[word] : 0)
      judgeBytesAt(call, pointerTo(list), followList(call, list, roomAt(list, false)), false);
  }
}

void judgeNextOption(const Call &call) {
  const size_t next = &optind ? max(optind, 1) : 1;
  if (next < call.countOf(0) && judgeTouched(call, 0, call.bytesOf(0, next + 1)))
    judgeStringAt(call, pointerTo<const char *>(call.addressOf(0))[next], kLeastPageBytes);
}

void judgeSuboption(const Call &call) {
  judgeStringLists(call);
  if (const auto *const rest = wholeAt<const char *>(call, 0))
    judgeStringAt(call, *rest, kLeastPageBytes);
}

void judgeHeldVector(const Call &call) {
  const auto *const vector = wholeAt<const char *>(call, 0);
  const auto *const length = wholeAt<size_t>(call, 1);
  if (vector && length)
    judgeBytesAt(call, *vector, *length, false);
}

void judgeTransfer(const Call &call) {
  size_t left = map::kUnbounded;
  if (call.row.accessCount > 2) {
    const iovec *const remote = judgeVectorList(call, 2);
    left = 0;
    for (size_t i = 0; remote && i < call.countOf(2); i++)
      left = saturatingAdd(left, remote[i].iov_len);
  }
  const iovec *const local = judgeVectorList(call, 1);
  for (size_t i = 0; local && i < call.countOf(1); i++) {
    const size_t bytes = min(local[i].iov_len, left);
    judgeBytesAt(call, local[i].iov_base, bytes, call.row.accesses[0].writes);
    left -= bytes;
  }
}

void judgeSignalStack(const Call &call) {
  const auto *const stack = wholeAt<stack_t>(call, 0);
  // As a read, because heap_or_stack_only has no say in where a stack may be.
  if (stack && isReadable(addressOf(stack), sizeof *stack) && !(stack->ss_flags & SS_DISABLE))
    judgeBytesAt(call, stack->ss_sp, stack->ss_size, false);
}

void judgeAsyncRequest(const Call &call, uintptr_t request, bool fills) {
  if (request == 0 || roomAt(request, false) < abi::size::kAsyncRequest.factor)
    return;
  const aiocb &described = *pointerTo<aiocb>(request);
  judgeBytesAt(call, const_cast<void *>(described.aio_buf), described.aio_nbytes, fills);
}

void judgeAsyncRequests(const Call &call) {
  const size_t count = call.countOf(0);
  const auto *const list = wholeAt<const aiocb *>(call, 1, call.bytesOf(0, count));
  for (size_t i = 0; list && i < count; i++)
    if (judgeBytesAt(call, list[i], abi::size::kAsyncRequest.factor, false) &&
        (list[i]->aio_lio_opcode == LIO_READ || list[i]->aio_lio_opcode == LIO_WRITE))
      judgeAsyncRequest(call, addressOf(list[i]), list[i]->aio_lio_opcode == LIO_READ);
}

} // namespace secheap::checks
