// Short-lived children. The program gets no signal from them, and waitpid(-1) does not see them.
#pragma once

#include "base/atomic.h"
#include "base/bits.h"

namespace secheap::os {

inline constexpr size_t kChildStackBytes = 64 * kKiB;

// Waits until `run` returns. It shares the process's memory, and starts with no descriptor open and
// every signal blocked. Returns 0, or -errno if there could be no child.
long runInChild(void (*run)(void *), void *context);

// The thread that has started a helper, and waits for its end.
class Parent {
public:
  // The same as runInChild, but the child keeps a copy of the descriptors, and may give errands.
  long runHelper(void (*run)(void *), void *context);

  // For the helper: has the parent do what only a thread of the process can. `errand` is told the
  // helper's id.
  template <class Errand> void ask(Errand errand) {
    ask([](void *given, int helper) { (*static_cast<Errand *>(given))(helper); }, &errand);
  }

private:
  // The kernel stores the first when the helper ends. Each change releases all else.
  enum Turn : uint32_t { Over, Helpers, Parents };

  void ask(void (*run)(void *, int helper), void *context);

  int process;
  Atomic<uint32_t> turn;
  void (*errand)(void *, int helper);
  void *errandContext;
};

// Calls `run` in a copy of the process that has no descriptor open, and does not wait for it. The
// caller has every signal blocked. Returns its id, or -errno. A helper makes it for its parent.
long startCopy(void (*run)(), bool isInHelper);

// Whether those two, and hasEnded(), are safe under the program's seccomp filters.
bool mayHaveChildren();

// Also true of one that is another process's child.
bool hasEnded(long copy, bool waits);

} // namespace secheap::os
