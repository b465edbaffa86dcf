// How to get from one instruction's frame to its caller's.
#pragma once

#include "base/bits.h"

namespace secheap::report::unwind {

// A frame's top is what DWARF calls the CFA: the caller's stack pointer.
struct Rule {
  enum Kind : uint16_t { // NOLINT(performance-enum-size): the cache wants no padding.
    Unknown,             // No table covers the instruction, or it says more than a rule can.
    Outermost,           // There is no caller.
    FromStackPointer,
    FromFramePointer,
    Realigned, // GCC keeps the top in memory, at `top` from the frame pointer.
    Signal,    // The kernel's frame, with a ucontext_t.
  };

  int32_t top;
  int32_t returnAddress; // From the top. 0: still in its register.
  int32_t framePointer;  // Likewise.
  uint16_t savedBelow;   // Bytes from the lowest saved register up to the return address.
  Kind kind;
};

// Whether the FDE at `entry` describes `pc`.
bool covers(uintptr_t entry, uintptr_t pc);

// Runs the FDE's program up to `pc`.
Rule interpret(uintptr_t entry, uintptr_t pc);

} // namespace secheap::report::unwind
