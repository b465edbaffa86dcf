// Calls of the program's that would cut reports off: by taking SIGSEGV over or blocking it, or by
// putting the log out of reach. This has those that are checked too, and watched.cpp the others.
#pragma once

#include "report/faults.h"
#include "report/log.h"

namespace secheap::entry {

constexpr bool isWatched(Text name) {
  return name == "sigaction" || name == "sigprocmask" || name == "pthread_sigmask" ||
         name == "chroot" || name == "pivot_root";
}

template <class Entry, class... Paths>
int watch(int (*function)(const char *, Paths...), const char *root, Paths... others) {
  report::keepLog();
  return function(root, others...);
}

template <class Entry>
int watch(int (*function)(int, const void *, void *), int first, const void *given, void *old) {
  if constexpr (Text(Entry::kName) == "sigaction") {
    return report::withProgramsAction(first, [&] { return function(first, given, old); });
  } else {
    // The kernel ends a process for a fault while the signal is blocked.
    if (!report::isWatchingFaults.value || !given || first == SIG_UNBLOCK)
      return function(first, given, old);
    uint64_t signals[sizeof(sigset_t) / sizeof(uint64_t)]; // The kernel reads the first word alone.
    signals[0] = loadFrom<uint64_t>(addressOf(given)) & ~os::bitOf(SIGSEGV);
    return function(first, signals, old);
  }
}

} // namespace secheap::entry
