#include "bind/start.h"

#include "bind/attach.h"
#include "bind/hooks.h"
#include "bind/host.h"
#include "bind/process.h"
#include "checks/room.h"
#include "defences/defences.h"
#include "os/libc.h"
#include "os/lock.h"
#include "os/process.h"
#include "os/stack_range.h"
#include "report/faults.h"
#include "report/lapse.h"
#include "report/log.h"
#include "report/repeats.h"
#include "report/suppressed.h"
#include "server/server.h"
#include "shadow/shadow.h"

#include <errno.h>

extern "C" SECHEAP_EXPORT __attribute__((weak)) const char *__secheap_default_options();
// Defined by -fsanitize-recover=secheap.
extern "C" SECHEAP_EXPORT __attribute__((weak)) const char __secheap_recover;

namespace secheap::bind {
namespace {

using heap::FastPaths;

os::Lock lock;
SECHEAP_THREAD_LOCAL bool starting;

// The loader relocates the runtime after the program's libraries, and copies the first values of
// thread-local variables after it has relocated everything.
const volatile void *const volatile relocated = &relocated;
SECHEAP_THREAD_LOCAL volatile bool hasThreadLocals = true;

void readOptions(const Standing &standing, const HostFile &hostFile) {
  const char *defaults = __secheap_default_options ? __secheap_default_options() : nullptr;
  const Text overrides = optionsOfUser();
  parseOptions(options.value, defaults ? defaults : "", overrides, nullptr, nullptr,
               &__secheap_recover ? "on_error=log" : "", hostFile.contents);
  const bool isExemptInVain = options->exempt && standing.hasHeap();
  options.value.exempt = standing.isExempt;
  if (standing.isExempt) {
    // Nothing can be reported, so no file is opened on the program's behalf.
    options.value.log_path[0] = options.value.suppressions[0] = '\0';
    options.value.stats = 0;
  }
  // Warnings wait until the options have said where they go.
  report::startLog();
  report::loadSuppressions(!standing.speaks);
  if (options->on_error == OnError::Log)
    report::startCountingRepeats();
  if (!standing.speaks)
    return;
  const LineSink warn = [](Text line, void *) { report::warn(line); };
  checkOptions(defaults ? defaults : "", warn, nullptr);
  if (!standing.isExempt)
    hostFile.check(warn, nullptr);
  checkOptions(overrides, warn, nullptr);
  if (isExemptInVain)
    report::warn("exempt=1 has no effect on a program that is linked with the runtime, nor in a "
                 "program's own defaults");
  if (options->help) {
    report::print(
        "SecHeap's options, as SECHEAP_OPTIONS=key=value:key=value, and their values now:");
    describeOptions(options.value, [](Text line, void *) { report::print(line); }, nullptr);
  }
}

heap::Allocator startAllocator(const Standing &standing, const host::Functions &host) {
  if (!standing.hasHeap())
    return host::start(host);
  if (heap::Allocator made; options->backend == BackendKind::Shadow && shadow::start(made)) {
    if (options->sweep)
      report::announce(report::Lapse::Sweep,
                       "sweep=1 does not work with backend=shadow, and is off");
    return made;
  }
  const heap::Allocator local = defences::start();
  return options->backend == BackendKind::Server ? server::start(local) : local;
}

void startBesideHeap() {
  if (options->guard_method == GuardMethod::Madvise && !shadow::isInUse() &&
      !heap::settings->hasMarkers)
    report::warn("guard_method=madvise needs Linux 6.13 and unlocked memory; using mprotect");
  report::watchFaults();
  if (options->stats)
    report::keepStandardError();
  // A static program's calls do not come by entry/watched.cpp.
  if (!os::libc->setuid)
    report::keepLogInAdvance();
}

void start() {
  Attachment &attachment = attach();
  const Standing &standing = attachment.standing;
  const auto host = standing.hasHeap() ? host::Functions{} : hostOf(standing);
  readOptions(standing, attachment.hostFile);
  attachment.hostFile.close();
  announceLapses(attachment);
  os::measureThreadLocals();

  Process &made = process.value;
  made.allocator = startAllocator(standing, host);
  made.heapOwner = standing.heapOwner;
  made.tuning = standing.leavesAllocator() ? shadow::tuningBy(os::findNext) : shadow::tuning();
  made.ownsMalloc = standing.ownsMalloc();
  // An adopter's operators are not those that other modules find.
  made.ownsNew = standing.role == Standing::Owner && !findReplacedOperators(made.libraryOperators);
  if (standing.isExempt || standing.tool) {
    findNextOperators(made.libraryOperators);
    made.standsAside.release(true);
  }
  if (standing.hasHeap())
    startBesideHeap();
  if (!hasLinkedHooks() && standing.hasStaticTls) {
    made.mallocGate.set(made.allocator.mallocPaths, made.allocator.direct);
    if (made.ownsNew)
      made.newGate.set(made.allocator.newPaths, made.allocator.direct);
  }
  if (options->check_calls && !options->heap_or_stack_only) {
    const bool hasOtherIndex = map::otherIndex->roomAt != nullptr;
    checks::isPlain.value = !hasOtherIndex && !options->check_stack;
    checks::isPlainOffStack.value = !hasOtherIndex && options->check_stack;
    checks::isShadowed.value = hasOtherIndex && !options->check_stack;
  }
  made.isStarted.release(true);

  if (const bool isMapSealed = map::seal(); !os::sealConfiguration() || !isMapSealed)
    report::announce(report::Lapse::Seals, "the runtime's settings stay writable: mprotect failed");
}

// Before the program's own constructors, when the archive is linked into it.
__attribute__((constructor(101))) void construct() { ensureStarted(); }

} // namespace

SECHEAP_SEALED os::Sealed<Process> process = {};

bool shutGates() {
  ensureStarted();
  const os::Unsealed unsealed;
  if (!unsealed)
    return false;
  process.value.mallocGate.set(FastPaths::None);
  process.value.newGate.set(FastPaths::None);
  return true;
}

bool startIfPossible() {
  if (relocated != &relocated || !hasThreadLocals || starting)
    return false;
  const os::Locked locked(lock);
  if (process->isStarted.load())
    return true;
  const int savedErrno = errno;
  starting = true;
  start();
  starting = false;
  errno = savedErrno;
  return true;
}

} // namespace secheap::bind
