#include "report/stack.h"

#include "os/code.h"
#include "report/unwind/walk.h"

namespace secheap::report {
namespace {

// Inlined, since `start` may describe the caller's own frame, which must stay.
SECHEAP_INLINE void collect(Stack &stack, unwind::Registers start, Range readable) {
  constexpr size_t kMostSteps = 2 * kMostFrames;
  unwind::Walk walk(start, readable);
  size_t count = 0;
  for (size_t steps = 0; steps < kMostSteps && count < kMostFrames; steps++) {
    if (!os::isRuntimeCode(walk.now.pc))
      stack.pcs[count++] = walk.now.pc;
    if (!walk.step())
      break;
  }
  stack.count = count;
}

} // namespace

void captureStack(Stack &stack) {
  const Range readable = os::ownStackAbove(os::stackPointer());
  collect(stack, unwind::Registers::here(), readable);
}

void captureStackAt(Stack &stack, const void *signalContext) {
  // The stack pointer may be what faulted, so no page is taken on trust.
  collect(stack, unwind::Registers::at(signalContext), {});
}

} // namespace secheap::report
