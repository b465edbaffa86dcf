// Halts the process's other threads for a while.
#pragma once

#include "base/atomic.h"
#include "base/range.h"

namespace secheap::os {

inline constexpr size_t kMostPausedThreads = 65536;

struct PausedThread {
  int id;
  Atomic<uint32_t> stage; // The ways of pausing use this and `signal` for themselves.
  int signal;
  uintptr_t stackPointer; // 0 if its registers lie somewhere in writable memory instead.
};

struct Pause {
  PausedThread *threads; // Room for kMostPausedThreads.
  size_t count;
  char *scratch; // 16 KiB.

  // Both may run in a helper process that shares the memory, so they must not block.
  void (*seeRegisters)(Pause &, Range copy);
  bool (*work)(Pause &);
};

// False if `work` failed, or not every thread would halt. The caller has every signal blocked.
bool runPaused(Pause &pause);

namespace pausing {

// A thread that takes longer is given up on.
inline constexpr unsigned kPatienceMilliseconds = 1000;

// Adds the threads that are not on the list yet, but for `caller`. False if it cannot.
bool listThreads(Pause &pause, int process, int caller);

// It has ended, or is one of the kernel's own, which never run the program's code.
bool needsNoPause(int process, int thread);

enum class Outcome : uint8_t { Done, Failed, NotAllowed };
Outcome byTracing(Pause &pause);
bool bySignal(Pause &pause);

} // namespace pausing
} // namespace secheap::os
