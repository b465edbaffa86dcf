// Protection that the process was meant to have, and does not.
#pragma once

#include "base/text.h"

namespace secheap::report {

enum class Lapse : uint8_t { Heap, Calls, Randomness, Seals, Backend, Sweep, ServerConfinement };

// For each kind, what `secheap check` says.
inline constexpr const char *kLapseWords[] = {
    "the runtime is loaded, but another allocator has the heap",
    "libc's calls could not be pointed at the checks",
    "the heap can be foreseen: a seed is set, or the kernel gave no random numbers",
    "the runtime's settings could not be made read-only",
    "the back end that the options ask for is not at work",
    "sweep=1 is not at work",
    "the heap server is not shielded from the program"};
inline constexpr size_t kLapseKinds = sizeof kLapseWords / sizeof *kLapseWords;

// A lapse leaves a mark that anyone who may read the process's maps can see: one shared page that
// cannot be accessed, at an address whose low half is this.
constexpr uint32_t markOf(Lapse lapse) { return 0x5ec00000 + (static_cast<uint32_t>(lapse) << 16); }

// Warns, and leaves the mark. Both happen only once for each kind.
void announce(Lapse lapse, Text cause);

// The same, for a system call that failed with `result`.
void announce(Lapse lapse, Text cause, long result);

} // namespace secheap::report
