#include "entry/watched.h"

#include "os/libc.h"

using namespace secheap;

// NOLINTBEGIN(misc-use-internal-linkage): os/libc_functions.def names them.
extern "C" {

#define SECHEAP_SETS_HANDLER(name)                                                                 \
  void *secheap_watched_##name(int number, void *handler) {                                        \
    return report::withProgramsAction(number, [&] { return os::libc->name(number, handler); });    \
  }
SECHEAP_SETS_HANDLER(signal)
SECHEAP_SETS_HANDLER(bsd_signal)
SECHEAP_SETS_HANDLER(ssignal)
SECHEAP_SETS_HANDLER(sysv_signal)
SECHEAP_SETS_HANDLER(__sysv_signal)
SECHEAP_SETS_HANDLER(sigset)

int secheap_watched___sigaction(int number, const void *action, void *old) {
  return report::withProgramsAction(number,
                                    [&] { return os::libc->__sigaction(number, action, old); });
}

#define SECHEAP_SETS_USER(name)                                                                    \
  int secheap_watched_##name(unsigned user) {                                                      \
    report::keepLogBeforeLeaving(user);                                                            \
    return os::libc->name(user);                                                                   \
  }
SECHEAP_SETS_USER(setuid)
SECHEAP_SETS_USER(seteuid)
SECHEAP_SETS_USER(setfsuid)

int secheap_watched_setreuid(unsigned real, unsigned effective) {
  report::keepLogBeforeLeaving(effective);
  return os::libc->setreuid(real, effective);
}

int secheap_watched_setresuid(unsigned real, unsigned effective, unsigned saved) {
  report::keepLogBeforeLeaving(effective);
  return os::libc->setresuid(real, effective, saved);
}

} // extern "C"
// NOLINTEND(misc-use-internal-linkage)
