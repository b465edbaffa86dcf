#include "bind/fork.h"

#include "bind/process.h"
#include "checks/judged.h"
#include "os/libc.h"
#include "report/counts.h"
#include "report/faults.h"

namespace secheap::bind {
namespace {

// A signal handler may fork again while this thread holds every lock.
SECHEAP_THREAD_LOCAL unsigned depth;

// After the handlers have run, fork takes some locks of libc's own, and a thread that holds one may
// be about to allocate. So each must be out of use before the heap is locked. The first is that of
// the list of streams. It is recursive, so it can stand in for the others too: whoever allocates
// under one of those takes this first.
void prepare() {
  os::libc->services._IO_list_lock();
  if (depth++ == 0 && process->isStarted.acquire())
    process->allocator.beforeFork();
}

void resume(bool inChild) {
  if (--depth == 0 && process->isStarted.acquire())
    process->allocator.afterFork(inChild);
  if (inChild) {
    report::resetCounts();
    report::inheritFaultWatch();
  }
  (inChild ? os::libc->services._IO_list_resetlock : os::libc->services._IO_list_unlock)();
}

// Runs a function that allocates under such a lock, in a glibc from 2.`minorVersion` on.
template <class Function, class... Arguments>
auto apartFromForks(unsigned minorVersion, Function function, Arguments... arguments) {
  if (os::libc->minorVersion < minorVersion)
    return function(arguments...);
  os::libc->services._IO_list_lock();
  const auto result = function(arguments...);
  os::libc->services._IO_list_unlock();
  return result;
}

} // namespace

SECHEAP_THREAD_LOCAL bool isAddingForkHandler;

void registerForkHandlers() {
  os::libc->services.__register_atfork(
      prepare, [] { resume(false); }, [] { resume(true); }, nullptr);
}

// In every version, since that lock came with a fix that distributions have carried back.
void *openPipeApartFromForks(void *(*popen)(const char *, const char *), const char *command,
                             const char *mode) {
  return apartFromForks(0, popen, command, mode);
}

// Older glibc holds the handlers' lock all through a fork, and so has the other order.
int addHandlersApartFromForks(void (*before)(), void (*inParent)(), void (*inChild)(),
                              void *module) {
  isAddingForkHandler = true;
  const int result =
      apartFromForks(36, os::libc->services.__register_atfork, before, inParent, inChild, module);
  isAddingForkHandler = false;
  return result;
}

} // namespace secheap::bind

using namespace secheap;

// NOLINTBEGIN(misc-use-internal-linkage): os/libc_functions.def names them.
extern "C" {

void *secheap_wrapped_popen(const char *command, const char *mode) {
  static constexpr checks::Row kRow =
      checks::makeRow(checks::Confined::Nothing, abi::readsString(0), abi::readsString(1));
  const uintptr_t words[] = {addressOf(command), addressOf(mode)};
  if (options->check_calls)
    checks::judgeAll({kRow, "popen", {}, words});
  return bind::openPipeApartFromForks(os::libc->popen, command, mode);
}

int secheap_wrapped_register_atfork(void (*before)(), void (*inParent)(), void (*inChild)(),
                                    void *module) {
  return bind::addHandlersApartFromForks(before, inParent, inChild, module);
}

} // extern "C"
// NOLINTEND(misc-use-internal-linkage)
