// Stops the process's other threads for a while, in a way that the program cannot notice. A helper
// process attaches to them as a debugger would. A signal could not serve: its handler ends a sleep.
#pragma once

#include "base/bits.h"
#include "base/range.h"

namespace secheap::os {

inline constexpr size_t kMostPausedThreads = 65536;

struct PausedThread {
  enum Stage : uint8_t { Listed, Seized, Stopped };

  int id;
  Stage stage;
  uint8_t signal;         // It was about to take this one, and must get it afterwards.
  uintptr_t stackPointer; // 0 unless it has stopped.
};

struct Pause {
  // Both may run in the helper, which shares the memory and has a copy of the descriptors. They
  // must not block.
  void (*seeRegisters)(Range copy);
  bool (*work)(const Pause &);

  bool isInHelper;
  size_t count;
  alignas(16) char registers[16 * kKiB];
  PausedThread threads[kMostPausedThreads];
};

enum class Paused : uint8_t {
  Done,
  Failed,  // `work` did, /proc could not be read, or a thread would not stop.
  Refused, // There could be no helper, or it may not trace the process.
};

// The caller has every signal blocked.
Paused runPaused(Pause &pause);

} // namespace secheap::os
