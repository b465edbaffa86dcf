#include "entry/start.h"

#include "backend/host/host.h"
#include "backend/local/local.h"
#include "backend/server/server.h"
#include "backend/shadow/shadow.h"
#include "entry/fork.h"
#include "entry/hooks.h"
#include "entry/new.h"
#include "entry/rebind.h"
#include "entry/standing.h"
#include "heap/settings.h"
#include "os/libc.h"
#include "os/lock.h"
#include "os/process.h"
#include "os/stack_range.h"
#include "report/faults.h"
#include "report/log.h"
#include "report/suppressed.h"

#include <errno.h>

extern "C" SECHEAP_EXPORT __attribute__((weak)) const char *__secheap_default_options();
// Defined by -fsanitize-recover=secheap.
extern "C" SECHEAP_EXPORT __attribute__((weak)) const char __secheap_recover;

namespace secheap::entry {
namespace {

using backend::FastPaths;

os::Lock lock;
Atomic<bool> started; // Storing it releases all that start-up made.
SECHEAP_THREAD_LOCAL bool starting;

void readOptions(bool quietly) {
  const char *defaults = __secheap_default_options ? __secheap_default_options() : nullptr;
  const char *overrides = os::isPrivileged() ? nullptr : os::environmentValue("SECHEAP_OPTIONS");
  parseOptions(options.value, defaults ? defaults : "", overrides ? overrides : "", nullptr,
               nullptr, &__secheap_recover ? "on_error=log" : "");
  // Warnings wait until the options have said where they go.
  report::startLog();
  report::loadSuppressions(quietly);
  if (quietly)
    return;
  const LineSink warn = [](Text line, void *) { report::warn(line); };
  checkOptions(defaults ? defaults : "", warn, nullptr);
  checkOptions(overrides ? overrides : "", warn, nullptr);
  if (options->help) {
    report::print(
        "SecHeap's options, as SECHEAP_OPTIONS=key=value:key=value, and their values now:");
    describeOptions(options.value, [](Text line, void *) { report::print(line); }, nullptr);
  }
}

backend::Backend startBackend(const Standing &standing) {
  if (standing.role == Standing::Guest)
    return backend::host::start(standing.host);
  if (options->sweep && options->backend != BackendKind::Local)
    report::warn("sweep=1 needs backend=local, and is off");
  if (backend::Backend made;
      options->backend == BackendKind::Shadow && backend::shadow::start(made))
    return made;
  const backend::Backend local = backend::local::start();
  return options->backend == BackendKind::Server ? backend::server::start(local) : local;
}

void start() {
  const Standing standing = findStanding();
  readOptions(!standing.speaks);
  os::findLibc();
  os::measureThreadLocals();
  process.value.backend = startBackend(standing);
  process.value.heapOwner = standing.heapOwner;
  process.value.ownsMalloc = standing.role == Standing::Owner;
  process.value.ownsNew = process->ownsMalloc && !programReplacesNew();
  if (standing.role != Standing::Guest && !backend::shadow::isInUse() &&
      options->guard_method == GuardMethod::Madvise && !heap::settings->hasMarkers)
    report::warn("guard_method=madvise needs Linux 6.13 and unlocked memory; using mprotect");
  if (standing.role != Standing::Guest)
    rebindLibc();
  if (standing.role != Standing::Guest && options->explain_faults)
    report::explainFaults();
  if (standing.role != Standing::Guest && options->stats)
    report::keepStandardError();
  const FastPaths fast = hasLinkedHooks() ? FastPaths::None : process->backend.fastPaths;
  process.value.mallocGate.set(fast);
  process.value.newGate.set(process->ownsNew ? fast : FastPaths::None);
  options.seal();
  os::libc.seal();
  heap::settings.seal();
  process.seal();
  if (standing.role != Standing::Guest)
    registerForkHandlers(); // Last, since it may allocate.
}

const backend::Backend &startedBackend() {
  ensureStarted();
  return process->backend;
}

// Before the program's own constructors, when the archive is linked into it.
__attribute__((constructor(101))) void construct() { ensureStarted(); }

} // namespace

os::Sealed<Process> process = {{
    {},
    {},
    {[](const backend::Request &request) -> void * {
       // Only __secheap_default_options can get here while the runtime starts.
       return starting ? nullptr : startedBackend().allocate(request);
     },
     [](void *block, const backend::Disposal &disposal) {
       startedBackend().release(block, disposal);
     },
     [](void *block, size_t size, report::Caller caller) {
       return startedBackend().reallocate(block, size, caller);
     },
     [](const void *block) { return startedBackend().sizeOf(block); }, nullptr, nullptr},
    false,
    false,
}};

bool shutGates() {
  ensureStarted();
  const os::Locked locked(lock);
  if (!os::protect(addressOf(&process), sizeof process, os::Protection::ReadWrite))
    return false;
  process.value.mallocGate.set(FastPaths::None);
  process.value.newGate.set(FastPaths::None);
  process.seal();
  return true;
}

void ensureStarted() {
  if (started.acquire() || starting)
    return;
  const os::Locked locked(lock);
  if (started.load())
    return;
  const int savedErrno = errno;
  starting = true;
  start();
  starting = false;
  errno = savedErrno;
  started.release(true);
}

} // namespace secheap::entry
