// Goes from frame to frame by .eh_frame. Where a stack is damaged or has no tables, it stops.
#pragma once

#include "os/stack_range.h"
#include "report/unwind/cache.h"

namespace secheap::report::unwind {

struct Registers {
  uintptr_t pc; // Inside the instruction that is being executed.
  uintptr_t sp, fp;
  uintptr_t link; // AArch64's x30, where it is known.

  // Good for as long as the function that this is inlined into runs.
  static SECHEAP_INLINE Registers here() {
    uintptr_t pc, sp, fp;
#if defined(__x86_64__)
    asm volatile("mov %%rbp, %2; mov %%rsp, %1; lea 0(%%rip), %0; nop"
                 : "=r"(pc), "=r"(sp), "=r"(fp));
#else
    // The clobber makes the function save x30 first.
    asm volatile("mov %2, x29; mov %1, sp; adr %0, ." : "=r"(pc), "=r"(sp), "=r"(fp) : : "x30");
#endif
    return {pc, sp, fp, 0};
  }

  // The same for that function's caller, which saves a step.
  static SECHEAP_INLINE Registers ofCaller() {
#if defined(__x86_64__)
    const uintptr_t frame = addressOf(__builtin_frame_address(0));
    return {addressOf(__builtin_return_address(0)) - 1, frame + 16, loadFrom<uintptr_t>(frame), 0};
#else
    return here();
#endif
  }

  static Registers at(const void *signalContext);
};

// A range around the word at `address` that can be read, or an empty one.
Range readableAround(uintptr_t address);

// The registers that a signal interrupted, from the kernel's frame at `sp`; all 0 on failure.
Registers beyondSignal(uintptr_t sp);

class Walk {
public:
  SECHEAP_INLINE Walk(Registers start, Range known) : now(start), readable(known) {}

  // Goes to the caller.
  SECHEAP_INLINE bool step() {
    const Rule rule = ruleAt(now.pc);
    uintptr_t top = (rule.kind == Rule::FromStackPointer ? now.sp : now.fp) + rule.top;
    uintptr_t framePointerAt = rule.framePointer != 0 ? top + rule.framePointer : 0;
    savedFrom = top + rule.returnAddress - rule.savedBelow;
    if (SECHEAP_UNLIKELY(rule.kind != Rule::FromStackPointer &&
                         rule.kind != Rule::FromFramePointer)) {
      if (rule.kind == Rule::Signal) {
        returnAddressAt = 0;
        now = beyondSignal(now.sp);
        return now.sp != 0;
      }
      savedFrom = min(top, now.fp);
      framePointerAt = now.fp;
      if (rule.kind != Rule::Realigned || !read(top, top))
        return false;
    }
    uintptr_t next = now.link;
    returnAddressAt = rule.returnAddress != 0 ? top + rule.returnAddress : 0;
    if (top < now.sp || (returnAddressAt != 0 && (top == now.sp || !read(returnAddressAt, next))))
      return false;
    // In an epilogue the slot has been popped, though the tables still name it.
    if (framePointerAt >= now.sp && !read(framePointerAt, now.fp))
      return false;
    now = {withoutSignature(next) - 1, top, now.fp, 0};
    return next != 0;
  }

  Registers now;
  // Of the frame that the last step left: its lowest saved register, and its return address. The
  // latter is 0 if the frame holds none.
  uintptr_t savedFrom = 0, returnAddressAt = 0;

private:
  SECHEAP_INLINE bool read(uintptr_t address, uintptr_t &word) {
    if (SECHEAP_UNLIKELY(address % sizeof word != 0))
      return false;
    if (SECHEAP_UNLIKELY(!readable.holds(address))) {
      readable = readableAround(address);
      if (!readable.holds(address))
        return false;
    }
    word = loadFrom<uintptr_t>(address);
    return true;
  }

  static SECHEAP_INLINE uintptr_t withoutSignature(uintptr_t address) {
#if defined(__aarch64__)
    asm("mov x30, %0; hint #7; mov %0, x30" : "+r"(address) : : "x30"); // xpaclri
#endif
    return address;
  }

  Range readable;
};

} // namespace secheap::report::unwind
