// Accesses that the processor stopped: a handler of SIGSEGV reports them, and lets them go on where
// the options or a suppression say so. It stays in front of the program's own handler.
#pragma once

#include "os/sealed.h"
#include "os/signals.h"

namespace secheap::report {

// At start-up, after the suppressions: installs the handler if anything needs it.
void watchFaults();

extern SECHEAP_HIDDEN os::Sealed<bool> isWatchingFaults;

void runWithProgramsAction(void (*call)(void *), void *context);

// For a call of the program's that reads or changes what a signal does. Meanwhile the kernel has
// the program's own action for SIGSEGV.
template <class Call> auto withProgramsAction(int signal, Call call) {
  if (signal != SIGSEGV || !isWatchingFaults.value)
    return call();
  decltype(call()) result = {};
  auto run = [&] { result = call(); };
  runWithProgramsAction([](void *context) { (*static_cast<decltype(run) *>(context))(); }, &run);
  return result;
}

// In a forked child.
void inheritFaultWatch();

} // namespace secheap::report
