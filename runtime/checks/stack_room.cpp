#include "checks/stack_room.h"

#include "map/lookup.h"
#include "os/code.h"

namespace secheap::checks {
namespace {

using report::unwind::Registers;
using report::unwind::Rule;
using report::unwind::Walk;

// Bounds the cost of a call from deep in a recursion.
constexpr size_t kMostSteps = 64;

} // namespace

// No object spans a slot in which a register is saved. So the first such slot above the address is
// a bound, whichever frame it belongs to: that covers arguments, alloca and AArch64's layout alike.
size_t roomInFrame(uintptr_t address, const Registers &start) {
  const Range stack = os::ownStackAbove(os::stackPointer());
  if (!stack.holds(address))
    return map::kUnbounded;
  Walk walk(start, stack);
  for (size_t steps = 0; steps < kMostSteps; steps++) {
    const uintptr_t pc = walk.now.pc;
    if (!walk.step() || !stack.holds(walk.now.sp))
      break;
    // What the kernel saved for a signal is the handler's to change.
    if (walk.returnAddressAt == 0 && address < walk.now.sp)
      break;
    if (walk.returnAddressAt == 0 || address >= walk.returnAddressAt + sizeof(uintptr_t))
      continue;
    // A return address that leads nowhere shows that the tables were wrong about this frame, as
    // they are at the base of a coroutine.
    if (os::isRuntimeCode(pc) || report::unwind::ruleAt(walk.now.pc).kind == Rule::Unknown)
      break;
#if defined(__aarch64__)
    // To resume at a handler, GCC's unwinder copies x30 into its slot like any other register.
    if (address == walk.returnAddressAt)
      return sizeof(uintptr_t);
#endif
    // A small variable may fill a gap between saved registers.
    const uintptr_t limit = address < walk.savedFrom ? walk.savedFrom : walk.returnAddressAt;
    return limit - min(address, limit);
  }
  return map::kUnbounded;
}

bool isOnStack(uintptr_t address) {
  const uintptr_t bottom = os::stackPointer();
  const Range own = os::ownStackAbove(bottom);
  if (own.holds(address))
    return true;
  if (own.high == 0 && address - bottom < os::kMostStackBytes) {
    Walk walk(Registers::here(), {});
    // A step with no return address is a signal's, and leads to another stack.
    while (walk.step() && walk.returnAddressAt != 0)
      if (address < walk.now.sp)
        return true;
  }
  return os::isInThreadStack(address);
}

} // namespace secheap::checks
