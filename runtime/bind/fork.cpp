#include "bind/fork.h"

#include "bind/process.h"
#include "checks/judged.h"
#include "os/futex.h"
#include "os/libc.h"
#include "os/threads.h"
#include "report/counts.h"
#include "report/faults.h"

namespace secheap::bind {
namespace {

// A signal handler may fork again while this thread holds every lock.
SECHEAP_THREAD_LOCAL unsigned depth;

// The calls of __register_atfork that are under way. One begins only under the lock of the streams.
Atomic<uint32_t> registering;

// From glibc 2.36 on, fork lets go of the lock of the handlers' list while one runs, and so those
// calls end. RHEL has carried that back. In other older releases they wait for this very fork, and
// cannot allocate meanwhile. Only waiting tells the two apart.
void awaitRegistrations() {
  constexpr unsigned kPatienceMilliseconds = 1000;
  static bool forkKeepsLock;
  const unsigned patience = os::libc->minorVersion < 36 ? kPatienceMilliseconds : 0;
  for (uint32_t now = 0; !forkKeepsLock && (now = registering.acquire()) != 0;)
    forkKeepsLock = !os::waitWhile(registering, now, os::Sharing::Threads, patience);
}

// After the handlers have run, fork takes some locks of libc's own, and a thread that holds one may
// be about to allocate. So each must be out of use before the heap is locked. The first is that of
// the list of streams. It is recursive, so it can stand in for the others too: whoever allocates
// under one of those takes this first.
void prepare() {
  os::libc->services._IO_list_lock();
  if (!os::isAlone())
    awaitRegistrations();
  if (depth++ == 0 && process->isStarted.acquire())
    process->allocator.beforeFork();
}

void resume(bool inChild) {
  if (--depth == 0 && process->isStarted.acquire())
    process->allocator.afterFork(inChild);
  if (inChild) {
    registering.store(0);
    report::resetCounts();
    report::inheritFaultWatch();
  }
  (inChild ? os::libc->services._IO_list_resetlock : os::libc->services._IO_list_unlock)();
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
  os::libc->services._IO_list_lock();
  void *stream = popen(command, mode);
  os::libc->services._IO_list_unlock();
  return stream;
}

// It does not keep the lock of the streams, which an older fork takes under that of the handlers.
int addHandlersApartFromForks(void (*before)(), void (*inParent)(), void (*inChild)(),
                              void *module) {
  os::libc->services._IO_list_lock();
  registering.add(1);
  os::libc->services._IO_list_unlock();
  isAddingForkHandler = true;
  const int result = os::libc->services.__register_atfork(before, inParent, inChild, module);
  isAddingForkHandler = false;
  // This releases what the call did to the heap.
  if (__atomic_sub_fetch(&registering.value, 1, __ATOMIC_RELEASE) == 0 && !os::isAlone())
    os::wake(registering, os::Sharing::Threads);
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
