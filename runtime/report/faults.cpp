#include "report/faults.h"

#include "options/options.h"
#include "os/process.h"
#include "report/ending.h"
#include "report/open_pages.h"
#include "report/suppressed.h"
#include "report/unwind/walk.h"

#include <errno.h>
#include <stdlib.h>
#include <ucontext.h>

namespace secheap::report {
namespace {

using os::SignalAction;

constexpr uint64_t kFaultBit = os::bitOf(SIGSEGV);

SECHEAP_SEALED os::Sealed<SignalAction> programs;
SECHEAP_SEALED os::Sealed<SignalAction> ours; // As libc makes one, with its way back.

// After vfork the child shares all this, and must leave it as the parent needs it.
int owner;

bool isFunction(const SignalAction &action) {
  return addressOf(action.handler) != addressOf(SIG_DFL) &&
         addressOf(action.handler) != addressOf(SIG_IGN);
}

bool wasWrite(const ucontext_t &context) {
#if defined(__x86_64__)
  return (context.uc_mcontext.gregs[REG_ERR] & 2) != 0;
#else
  // The syndrome is in one of the records after the registers. Each starts with a tag and a size.
  constexpr uint32_t kSyndromeTag = 0x45535201;
  constexpr uint64_t kWriteBit = 1 << 6;
  uintptr_t record = addressOf(context.uc_mcontext.__reserved);
  for (; loadFrom<uint32_t>(record) != 0; record += loadFrom<uint32_t>(record + 4))
    if (loadFrom<uint32_t>(record) == kSyndromeTag)
      return (loadFrom<uint64_t>(record + 8) & kWriteBit) != 0;
  return false;
#endif
}

// Its frame marks the work of the program's handler.
SECHEAP_NOINLINE void passOn(int number, siginfo_t *info, void *context) {
  const SignalAction action = programs.value;
  const bool wasSent = info->si_code <= 0;
  if (isFunction(action)) {
    if ((action.flags & SA_RESETHAND) != 0)
      withProgramsAction(number, [&] { return SignalAction{}.install(number); });
    action.handler(number, info, context);
    asm volatile(""); // No tail call.
  } else if (!wasSent || !action.handler) {
    // The signal comes again, unchanged, when this handler returns. A fault repeats by itself.
    SignalAction{}.install(number);
    if (wasSent)
      os::call(SYS_rt_tgsigqueueinfo, os::processId(), os::call(SYS_gettid), number, info);
  }
}

// False if the signal is the program's business. Apart, since a signal stack may be small.
SECHEAP_NOINLINE bool survive(const siginfo_t &info, void *context) {
  const uintptr_t address = addressOf(info.si_addr);
  const bool isJump = address - unwind::Registers::at(context).pc < sizeof address;
  Kind kind = {};
  if ((info.si_code != SEGV_MAPERR && info.si_code != SEGV_ACCERR) || isJump ||
      !isClosedByHeap(address, info.si_code == SEGV_ACCERR, kind))
    return false;
  const bool logs = options->on_error == OnError::Log;
  // A crash handler may read all memory, to test it or to save it.
  if (isInCrashHandler() || isCalledFrom(addressOf(&passOn)) || isCalledFrom(addressOf(&abort)))
    return logs && openPageAt(address);
  const bool writes = wasWrite(*static_cast<ucontext_t *>(context));
  const Error error = {kind,
                       {writes ? kFaultingStore : kFaultingLoad},
                       writes ? Access::Write : Access::Read,
                       address,
                       0,
                       map::describe(address)};
  Stack stack;
  captureStackAt(stack, context);
  if (options->explain_faults || logs)
    raiseAt(error, stack);
  else if (!excuse(error, stack))
    return false;
  return openPageAt(address);
}

void onFault(int number, siginfo_t *info, void *context) {
  const int savedErrno = errno;
  const bool goesOn = survive(*info, context);
  errno = savedErrno;
  if (!goesOn)
    passOn(number, info, context);
}

// The program's handler keeps the mask and the stack that it asked for.
void standInFront() {
  SignalAction action = ours.value;
  if (isFunction(programs.value)) {
    constexpr uint64_t kKept = SA_ONSTACK | SA_NODEFER | SA_RESTART;
    action.flags = (action.flags & ~kKept) | (programs->flags & kKept);
    action.mask = programs->mask;
  }
  action.install(SIGSEGV);
}

} // namespace

SECHEAP_SEALED os::Sealed<bool> isWatchingFaults = {};

void watchFaults() {
  if (!options->explain_faults && options->on_error != OnError::Log && !maySuppressFaults())
    return;
  programs.value = SignalAction::of(SIGSEGV);
  struct sigaction action = {};
  action.sa_sigaction = onFault;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESTART;
  if (sigaction(SIGSEGV, &action, nullptr) != 0)
    return;
  ours.value = SignalAction::of(SIGSEGV);
  standInFront();
  os::call(SYS_rt_sigprocmask, SIG_UNBLOCK, &kFaultBit, 0, sizeof kFaultBit);
  owner = os::processId();
  isWatchingFaults.value = true;
}

void inheritFaultWatch() {
  if (isWatchingFaults.value)
    owner = os::processId();
}

void runWithProgramsAction(void (*call)(void *), void *context) {
  if (owner != os::processId())
    return call(context);
  const os::BlockedSignals blocked(~kFaultBit); // sigset() would tell of that one.
  const os::Unsealed unsealed;
  // A raw system call may have put another handler there, or have told the program of ours.
  const auto isOurs = [](const SignalAction &action) { return action.handler == ours->handler; };
  if (isOurs(SignalAction::of(SIGSEGV)))
    programs->install(SIGSEGV);
  call(context);
  if (!unsealed)
    return;
  if (const SignalAction now = SignalAction::of(SIGSEGV); !isOurs(now))
    programs.value = now;
  standInFront();
}

} // namespace secheap::report
