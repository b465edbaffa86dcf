#include "checks/forwarded.h"

#include "checks/members.h"
#include "checks/print.h"
#include "os/libc.h"
#include "os/sandbox.h"
#include "report/log.h"

#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/syscall.h>

namespace secheap::checks {
namespace {

// False if there is no first argument, and so no telling where the list ends.
bool followArguments(const Call &call, ListCopy &list) {
  judgeAll(call);
  if (call.addressOf(1) == 0)
    return false;
  while (const char *argument = list.next<const char *>())
    judgeStringAt(call, argument);
  return true;
}

bool hasConversion(const char *format) {
  for (bool isOpen = false; *format; format++) {
    if (isOpen && *format != '%')
      return true;
    isOpen = !isOpen && *format == '%';
  }
  return false;
}

} // namespace

void judgeMessage(const Call &call) {
  for (size_t access = 0; access < formatAccess(call); access++)
    judgeString(call, access);
  judgePrinted(call);
}

void judgeListedArguments(const Call &call) {
  ListCopy list(call);
  followArguments(call, list);
}

void judgeListedEnvironment(const Call &call) {
  ListCopy list(call);
  if (!followArguments(call, list))
    return;
  const uintptr_t asExecve[] = {0, 0, list.next<uintptr_t>()};
  judgeStringLists({rows::execveRow::kRow, call.name, call.facts, asExecve});
}

void judgeMoney(const Call &call) {
  judgeAll(call);
  // Before 2.37, glibc clears the last byte that it is offered whenever it prints a number.
  const bool writesLast =
      os::libc->minorVersion < 37 && hasConversion(pointerTo<char>(call.addressOf(1)));
  judgeTouched(call, 0, writesLast ? call.countOf(0) : min<size_t>(call.countOf(0), 1));
}

void judgeRawCall(const Call &call) {
  const int number = static_cast<int>(call.arguments[0]);
  report::keepLogBeforeCall(number, call.arguments + 1);
  if (number != SYS_seccomp || static_cast<unsigned>(call.arguments[1]) != SECCOMP_SET_MODE_FILTER)
    return;
  judgeTouched(call, 0, sizeof(sock_fprog));
  if (options->sweep)
    os::noteFilter(call.addressOf(0));
}

} // namespace secheap::checks
