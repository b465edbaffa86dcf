// Before glibc 2.34, a process may load libpthread and the other side libraries at any time, and
// start threads without telling libc. The two calls here, which glibc's parts make of each other,
// tell the runtime of both. In a newer glibc they are not replaced.
#include "bind/find_libc.h"
#include "bind/rebind.h"
#include "os/threads.h"
#include "report/lapse.h"

#include <errno.h>
#include <sched.h>

namespace secheap::bind {
namespace {

// The caller holds the loader's lock. The library is mapped, and nothing is bound to it yet.
void rebindLastLibrary() {
  const link_map *last = _r_debug.r_map;
  while (last->l_next)
    last = last->l_next;
  if (!isUnchangedSideLibrary(os::Module(*last)))
    return;
  const os::Module libc = os::Module::libc();
  long failure = 0;
  for (const os::Module &library : SideLibraries()) {
    if (!isUnchangedSideLibrary(library))
      continue;
    if (const os::Unsealed unsealed; unsealed) {
      findSideFunctions(library, libc);
      failure = min(failure, redefineSideSymbols(library));
    } else {
      failure = -EACCES;
    }
  }
  if (failure != 0)
    report::announce(report::Lapse::Calls,
                     "calls to a part of glibc go unchecked: mprotect on its symbols", failure);
}

// A dlopen that fails unloads libpthread again, so it is relied on only once it starts a thread.
void prepareForThread() {
  os::noteNewThread();
  if (os::libc->services.pthread_key_create)
    return;
  const SideLibraries libraries;
  if (const os::Unsealed unsealed; unsealed)
    findThreadServices(libraries);
}

} // namespace
} // namespace secheap::bind

using namespace secheap;

// NOLINTBEGIN(misc-use-internal-linkage): os/libc_functions.def names them.
extern "C" {

// The loader opens each library that another needs by way of this. So every new library, which
// needs libc at least, is the last in the list before one such call or after it.
int secheap_wrapped_dl_catch_exception(void *exception, void (*work)(void *), void *context) {
  bind::rebindLastLibrary();
  const int result = os::libc->_dl_catch_exception(exception, work, context);
  bind::rebindLastLibrary();
  return result;
}

// libpthread starts every thread by way of this.
int secheap_wrapped_clone(int (*run)(void *), void *stack, int flags, void *context, void *parentId,
                          void *threadPointer, void *childId) {
  if (flags & CLONE_THREAD)
    bind::prepareForThread();
  return os::libc->__clone(run, stack, flags, context, parentId, threadPointer, childId);
}

} // extern "C"
// NOLINTEND(misc-use-internal-linkage)
