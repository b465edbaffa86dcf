// One thread at a time writes to the log.
#pragma once

#include "os/halt.h"

#include <time.h>

namespace secheap::report {

// While a thread has the turn, it may use the static buffers of report/, which keep large things
// off small stacks. Signals wait meanwhile, and errno is put back afterwards. Turns nest.
class Turn {
public:
  Turn();
  ~Turn() { leave(); }
  Turn(const Turn &) = delete;
  Turn &operator=(const Turn &) = delete;

  // False if another thread seems to be stuck in its turn.
  bool granted() const { return nested || locked; }

  static bool isThisThreads();

  // For a turn that will probably be the last: stops the other threads until it is left, and from
  // now on no reader of the log can hold the process up for long.
  void beginEnding();
  static bool isEnding();
  static timespec lastPatience; // What is left of that time. The kernel counts it down.

  // Keeps the turn, so that no other report begins and no thread goes on, unless the program
  // handles SIGABRT.
  [[noreturn]] void abortProcess();

private:
  void leave();

  os::Halt halt;
  bool nested;
  bool locked = false;
  int savedErrno;
  uint64_t savedMask = 0;
  uint64_t pendingBefore = 0;
};

} // namespace secheap::report
