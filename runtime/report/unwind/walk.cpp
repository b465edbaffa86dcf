#include "report/unwind/walk.h"

#include "os/memory.h"

#include <signal.h>
#include <ucontext.h>

namespace secheap::report::unwind {

Registers Registers::at(const void *signalContext) {
  const mcontext_t &saved = static_cast<const ucontext_t *>(signalContext)->uc_mcontext;
#if defined(__x86_64__)
  const auto word = [&](int index) { return static_cast<uintptr_t>(saved.gregs[index]); };
  return {word(REG_RIP), word(REG_RSP), word(REG_RBP), 0};
#else
  return {saved.pc, saved.sp, saved.regs[29], saved.regs[30]};
#endif
}

Range readableAround(uintptr_t address) {
  const uintptr_t page = alignDown(address, os::pageSize());
  return os::isReadable(page) ? Range{page, page + os::pageSize()} : Range{};
}

Registers beyondSignal(uintptr_t sp) {
#if defined(__x86_64__)
  const uintptr_t context = sp;
#else
  const uintptr_t context = sp + sizeof(siginfo_t);
#endif
  constexpr size_t kBytesRead = 512;
  if (context % sizeof sp != 0 || !os::isReadable(context) || !os::isReadable(context + kBytesRead))
    return {};
  return Registers::at(pointerTo(context));
}

} // namespace secheap::report::unwind
