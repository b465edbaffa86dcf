#include "checks/stand_in.h"

#include "os/syscall.h"

#include <sys/mman.h>
#include <sys/syscall.h>

namespace secheap::checks {
namespace {

// No UTF-8 text holds this byte.
constexpr char kMark = static_cast<char>(0xfd);

} // namespace

// Not from the heap, since many of these calls are allowed in signal handlers.
StandIn::StandIn(const Call &call, size_t access, size_t bytes)
    : call(call), access(access), bytes(bytes) {
  if (bytes > sizeof small) {
    const long mapped =
        os::call(SYS_mmap, 0, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    start = mapped < 0 ? nullptr : pointerTo<char>(mapped);
  } else if (bytes != 0) {
    start = small;
  }
}

StandIn::~StandIn() {
  if (start && start != small)
    os::call(SYS_munmap, start, bytes);
}

size_t StandIn::sizeFor(const Call &call, size_t access, size_t slack) {
  const size_t limit = call.bytesOf(access, call.countOf(access));
  const size_t room = call.roomOf(access);
  if (limit <= room || call.addressOf(access) == 0)
    return 0;
  const size_t bytes = room + min(limit - room, slack);
  return bytes - bytes % call.row.accesses[access].elementSize;
}

void StandIn::substitute(uintptr_t *words) const {
  if (!start)
    return;
  const Access &described = call.row.accesses[access];
  words[described.pointer] = addressOf(start);
  if (described.count.argument != abi::kNoArgument)
    words[described.count.argument] = bytes / described.elementSize;
}

void StandIn::mark() const {
  if (start)
    os::libc->memset(start, kMark, bytes);
}

size_t StandIn::written() const {
  size_t end = start ? bytes : 0;
  while (end != 0 && start[end - 1] == kMark)
    end--;
  return end;
}

void StandIn::deliver(size_t count) const {
  if (!start || count == 0)
    return;
  if (count > call.roomOf(access))
    judge(call, access, count);
  os::libc->memcpy(pointerTo(call.addressOf(access)), start, count);
}

} // namespace secheap::checks
