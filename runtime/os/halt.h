// Stops the process's other threads, for a process that is about to end. Unlike a Pause it needs
// no /proc, no memory and no right to trace, and waits for nobody.
#pragma once

#include "os/signals.h"

namespace secheap::os {

// One thread at a time may use one, with its own signals blocked.
class Halt {
public:
  // On return each other thread is stopping, or will before it runs for long.
  void begin();

  // If the process goes on after all. Does nothing unless it has begun.
  void end();

private:
  bool hasBegun = false;
  SignalAction previous = {};
};

} // namespace secheap::os
