#include "report/faults.h"

#include "map/freed_large.h"
#include "os/memory.h"
#include "os/process.h"
#include "os/syscall.h"
#include "report/error.h"
#include "report/stack.h"

#include <signal.h>
#include <ucontext.h>

namespace secheap::report {
namespace {

SECHEAP_SEALED os::Sealed<struct sigaction> previous;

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

// False if the fault is none of the heap's doing.
bool findKind(const siginfo_t &info, const map::Place &place, Kind &kind) {
  if (info.si_code != SEGV_MAPERR && info.si_code != SEGV_ACCERR)
    return false;
  const bool beside = place.kind == map::Place::Live || place.kind == map::Place::Unused;
  kind = beside ? Kind::HeapBufferOverflow : Kind::HeapUseAfterFree;
  // Where something is mapped again, it is someone else's.
  if (map::FreedLarge freed; place.kind == map::Place::Foreign)
    return info.si_code == SEGV_MAPERR && map::findFreedLarge(addressOf(info.si_addr), freed);
  // The program may protect its own blocks.
  return place.kind != map::Place::Live || place.offset >= place.size;
}

void passOn(int number, siginfo_t *info, void *context) {
  const auto handler = previous->sa_handler;
  if (handler != SIG_DFL && handler != SIG_IGN) {
    if ((previous->sa_flags & SA_SIGINFO) != 0)
      previous->sa_sigaction(number, info, context);
    else
      handler(number);
    return;
  }
  const bool sent = info->si_code <= 0;
  if (sent && handler == SIG_IGN)
    return;
  // The signal comes again, unchanged, when this handler returns. A fault would repeat by itself.
  (void)signal(number, SIG_DFL);
  os::call(SYS_rt_tgsigqueueinfo, os::processId(), os::call(SYS_gettid), number, info);
}

void onFault(int number, siginfo_t *info, void *context) {
  const uintptr_t address = addressOf(info->si_addr);
  const map::Place place = map::describe(address);
  if (Kind kind = {}; findKind(*info, place, kind)) {
    const bool writes = wasWrite(*static_cast<ucontext_t *>(context));
    Stack stack;
    captureStackAt(stack, context);
    raiseAt({kind,
             {writes ? "store" : "load"},
             writes ? Access::Write : Access::Read,
             address,
             0,
             place},
            stack);
  }
  passOn(number, info, context);
}

} // namespace

void watchFaults() {
  sigaction(SIGSEGV, nullptr, &previous.value);
  struct sigaction action = previous.value; // Its handler keeps the mask that it asked for.
  action.sa_sigaction = onFault;
  action.sa_flags |= SA_SIGINFO | SA_ONSTACK;
  sigaction(SIGSEGV, &action, nullptr);
}

} // namespace secheap::report
