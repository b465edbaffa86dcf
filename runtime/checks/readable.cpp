#include "checks/readable.h"

#include "checks/room.h"
#include "os/code.h"
#include "os/libc.h"

#include <sys/auxv.h>

extern "C" void *__libc_stack_end;

namespace secheap::checks {
namespace {

bool isInOwnStack(uintptr_t address, size_t bytes) {
  // Between these depths, only the kernel can tell the first stack from a mapping below it.
  constexpr size_t kSurelyFirstStack = 4 * kMiB;
  const uintptr_t bottom = os::stackPointer();
  const size_t depth = addressOf(__libc_stack_end) - bottom;
  if (depth >= kSurelyFirstStack && depth < os::kMostStackBytes)
    return false;
  const Range stack = os::ownStackAbove(bottom);
  return stack.holds(address) && stack.holds(address + bytes - 1);
}

// The arguments and the environment lie between the first frame and the program's name.
bool isInArguments(uintptr_t address, size_t bytes) {
  return address >= addressOf(__libc_stack_end) &&
         address + bytes <= os::libc->services.getauxval(AT_EXECFN);
}

// The gaps between a module's segments are inaccessible, so its bounds are not enough.
bool isInModule(uintptr_t address, size_t bytes) {
  os::Code code;
  if (!os::findData(address, code))
    return false;
  const os::Segments segments = code.segments();
  const Elf64_Phdr *segment = segments.segmentAt(address);
  return segment && (segment->p_flags & PF_R) && bytes <= segments.rangeOf(*segment).high - address;
}

} // namespace

bool isReadable(uintptr_t address, size_t bytes) {
  if (address < kLeastPageBytes || address + bytes < address || bytes == 0)
    return false;
  // Most lie in the caller's frame. This also serves on a coroutine's or a signal's stack.
  const uintptr_t frame = addressOf(__builtin_frame_address(0));
  if (address >= frame && address + bytes - frame <= kLeastPageBytes)
    return true;
  if (const map::Place place = map::describe(address); place.kind != map::Place::Foreign)
    return bytes <= place.room();
  return isInOwnStack(address, bytes) || isInArguments(address, bytes) ||
         isInModule(address, bytes);
}

} // namespace secheap::checks
