// One thread at a time writes to the log.
#pragma once

#include "base/compiler.h"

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

  // Keeps the turn, so that no other report begins, unless the program handles SIGABRT.
  [[noreturn]] void abortProcess();

private:
  void leave();

  bool nested;
  bool locked = false;
  int savedErrno;
  uint64_t savedMask = 0;
  uint64_t pendingBefore = 0;
};

} // namespace secheap::report
