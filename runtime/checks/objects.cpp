// A stack's records outlive their frames after longjmp, an exception, or the end of a thread or a
// coroutine. So before one is held against the program, the stack is unwound to the frame that has
// its address, and that must be the very call that made the record.
#include "checks/objects.h"

#include "os/code.h"
#include "os/libc.h"

extern "C" void *__libc_stack_end;

namespace secheap::checks {
namespace {

using map::Object;
using report::unwind::Registers;
using report::unwind::Rule;
using report::unwind::Walk;

// Only damaged tables could lead further than any stack does.
constexpr size_t kMostSteps = 1 << 24;

SECHEAP_INLINE Walk walkFromHere() {
  return {Registers::here(), os::ownStackAbove(os::stackPointer())};
}

SECHEAP_NOINLINE bool isInLiveFrame(uintptr_t address, uintptr_t end) {
  const uintptr_t stampAt = abi::v2::stampAfter(end);
  Walk walk = walkFromHere();
  for (size_t steps = 0; steps < kMostSteps; steps++) {
    const Registers frame = walk.now;
    if (!walk.step())
      break;
    const Range locals = {frame.sp, walk.now.sp};
    if (walk.returnAddressAt == 0 || !locals.holds(address))
      continue;
    if (!locals.holds(stampAt)) // What is left of an old record may adjoin a new one.
      break;
    if (!os::ownStackAbove(os::stackPointer()).holds(stampAt) && !os::isReadable(stampAt))
      break;
    const uintptr_t pc = loadFrom<uintptr_t>(stampAt) ^ abi::v2::stampOf(walk.returnAddressAt);
    return report::unwind::shareFunction(frame.pc, pc);
  }
  return false;
}

// A coroutine's stack may be an array in some frame, and then what lies below it is in use. Such a
// walk does not come to the start of the thread.
bool reachesStartOfThread(Walk &walk) {
  constexpr size_t kSlack = 256;
  uintptr_t callee = 0;
  for (size_t steps = 0; steps < kMostSteps; steps++) {
    const Registers frame = walk.now;
    if (report::unwind::ruleAt(frame.pc).kind == Rule::Outermost)
      return addressOf(__libc_stack_end) + kSlack - frame.sp < 2 * kSlack ||
             (os::libc->code.holds(frame.pc) &&
              (os::libc->code.holds(callee) || os::libc->threadCode.holds(callee)));
    if (!walk.step() || walk.returnAddressAt == 0)
      break;
    callee = frame.pc;
  }
  return false;
}

// Goes on to the program's frame. False if the address is not below that.
SECHEAP_INLINE bool walksPast(Walk &walk, uintptr_t address, unsigned helpers) {
  while (walk.now.sp <= address && (os::isRuntimeCode(walk.now.pc) || helpers-- != 0))
    if (!walk.step())
      return false;
  return walk.now.sp > address;
}

SECHEAP_NOINLINE bool liesBelowProgram(uintptr_t address, unsigned helpers) {
  Walk walk = walkFromHere();
  if (!walksPast(walk, address, helpers))
    return false;
  const uintptr_t top = os::ownStackAbove(address).high;
  return top != 0 && top == os::ownStackAbove(walk.now.sp).high && reachesStartOfThread(walk);
}

// Programs take a variable's address to learn where the stack is, and read on from there.
bool mayMarkPlace(uintptr_t address, const Object &object) {
  const uintptr_t start = alignDown(address, map::kGranule);
  return object.kind == Object::Stack && object.end - start <= sizeof(uintptr_t) &&
         map::startsObject(start, object.end) && !map::objectAt(start - map::kGranule).isBefore;
}

} // namespace

void forgetIfInUse(uintptr_t address, const Registers &caller, unsigned helpers) {
  // The helpers' frames lie just above.
  Walk walk(caller, {caller.sp, caller.sp + 512});
  if (!walksPast(walk, address, helpers))
    map::forgetObjectAt(address);
}

Object objectLeftBy(uintptr_t address, size_t bytes, bool writes, unsigned helpers) {
  const Object object = map::objectAt(address);
  switch (object.kind) {
  case Object::None:
    return {};
  case Object::Stack:
  case Object::Global:
    if (bytes <= roomIn(object, address) || (!writes && mayMarkPlace(address, object)))
      return {};
    if (object.kind == Object::Global || isInLiveFrame(address, object.end))
      return object;
    break;
  case Object::Returned:
    if (liesBelowProgram(address, helpers))
      return object;
    break;
  case Object::Unwritten:
    break;
  }
  map::forgetObjectAt(address);
  return {};
}

void describeLeaving(report::Error &error, abi::BoundKind kind, Range bounds, TextBuffer &words) {
  using report::Kind;
  const bool isBefore = error.address < bounds.low;
  const size_t distance = isBefore ? bounds.low - error.address
                                   : saturatingAdd(error.address, error.size) - bounds.high;
  error.excess = (isBefore ? report::Excess::beforeStart : report::Excess::pastEnd)(distance);
  words.decimal(distance).add(distance == 1 ? " byte " : " bytes ");
  words.add(isBefore ? "before the start of " : "past the end of ");
  if (kind == abi::BoundKind::Field) {
    error.kind = Kind::FieldOverflow;
    words.add("an array member");
  } else {
    const bool isStack = kind == abi::BoundKind::Stack;
    error.kind = isStack ? Kind::StackBufferOverflow : Kind::GlobalBufferOverflow;
    words.add(isStack ? "a stack object" : "a global object");
  }
  error.detail = words.text();
}

void describeLeaving(report::Error &error, const Object &object, uintptr_t inside,
                     TextBuffer &words) {
  if (object.kind == Object::Returned) {
    error.kind = report::Kind::StackUseAfterReturn;
    error.detail = "in the frame of a function that has returned";
    return;
  }
  describeLeaving(error,
                  object.kind == Object::Stack ? abi::BoundKind::Stack : abi::BoundKind::Global,
                  {map::startOfObject(inside, object.end), object.end}, words);
}

} // namespace secheap::checks
