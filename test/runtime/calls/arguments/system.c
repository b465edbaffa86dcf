// The environment and the host: each argument of the rows in system.def.
// RUN: rm -rf %t.folder && mkdir %t.folder && cd %t.folder
// RUN: %cc -w %s -o %t && %preload PATH=/nonexistent %t

#include "../Inputs/arguments.h"

#include <poll.h>
#include <sys/epoll.h>
#include <sys/sysinfo.h>
#include <sys/utsname.h>

static void prepare(void) {}

// NOLINTBEGIN(bugprone-*): these functions are under test, whatever their merits.
CALL(putenv, TEXT("A=b"))

CALL(uname, ROOM(sizeof(struct utsname)))
CALL(sysinfo, ROOM(sizeof(struct sysinfo)))
CALL(getloadavg, ROOM(3 * sizeof(double)), 30)

CALL(ppoll, NULL, 0, ROOM(sizeof(struct timespec)), ROOM(8))
CALL(epoll_pwait, -1, AMPLE, 1, 0, ROOM(8))
#if __GLIBC_PREREQ(2, 35)
CALL(epoll_pwait2, -1, AMPLE, 1, ROOM(sizeof(struct timespec)), ROOM(8))
#endif
// NOLINTEND(bugprone-*)
