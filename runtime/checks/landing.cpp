#include "checks/landing.h"

namespace secheap::checks {
namespace {

// Some devices refuse a count that could not hold their longest message.
constexpr size_t kNeverLowered = 256 * kKiB;
constexpr size_t kSlack = 16 * kKiB;
// The kernel moves less than this in one call.
constexpr size_t kMostMoved = 2048 * kMiB;

constexpr size_t kMarks = 32;
constexpr char markAt(size_t index) { return static_cast<char>(0xf5 + 0x3b * index); }

} // namespace

Landing Landing::of(uintptr_t target, size_t room, size_t count, bool whole) {
  const size_t enough = max(whole ? kMostMoved : kNeverLowered, alignUp(room, kSlack) + kSlack);
  // O_DIRECT must find the lowered count as well or as badly aligned as the program's.
  return {target, room, min(count, enough + count % kSlack)};
}

void Landing::mirror() const {
  os::libc->memcpy(start, pointerTo(target), room);
  for (size_t index = 0; index < min(kMarks, bytes - room); index++)
    start[room + index] = markAt(index);
}

size_t Landing::changed(size_t most) const {
  for (size_t index = 0; index < kMarks && room + index < most; index++)
    if (start[room + index] != markAt(index))
      return most;
  const size_t inside = min(most, room);
  return os::libc->memcmp(start, pointerTo(target), inside) != 0 ? inside : 0;
}

void Landing::move(size_t offset, size_t count, uintptr_t to) const {
  os::libc->memcpy(pointerTo(to), start + offset, count);
  os::libc->memset(start + offset, 0, count);
}

// A freed block's slot could have a new owner by the time that the data arrives.
bool countIsJudged(uintptr_t address) {
  return options->check_counts || map::describe(address).kind == map::Place::Freed;
}

} // namespace secheap::checks
