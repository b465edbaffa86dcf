// Terminals and the log: each argument of the rows in terminal.def.
// RUN: rm -rf %t.folder && mkdir %t.folder && cd %t.folder
// RUN: %cc -w %s -o %t && %preload PATH=/nonexistent %t

#include "../Inputs/arguments.h"

#include <fmtmsg.h>
#include <pty.h>
#include <sys/klog.h>
#include <syslog.h>
#include <termios.h>
#include <ttyent.h>

// Without a terminal of its own, getpass reads the empty input.
static void prepare(void) { REQUIRE(setsid() > 0); }

// NOLINTBEGIN(bugprone-*): these functions are under test, whatever their merits.
CALL(tcgetattr, -1, ROOM(sizeof(struct termios)))
CALL(tcsetattr, -1, TCSANOW, ROOM(offsetof(struct termios, c_cc) + 19))
CALL(cfgetispeed, ROOM(END_OF(struct termios, c_cflag)))
CALL(cfgetospeed, ROOM(END_OF(struct termios, c_cflag)))
CALL(cfsetispeed, ROOM(56), B9600)
CALL(cfsetospeed, ROOM(sizeof(struct termios)), B9600)
CALL(cfsetspeed, ROOM(sizeof(struct termios)), B9600)
#if __GLIBC_PREREQ(2, 42)
CALL(cfgetibaud, ROOM(56))
CALL(cfgetobaud, ROOM(sizeof(struct termios)))
CALL(cfsetibaud, ROOM(56), 9600)
CALL(cfsetobaud, ROOM(sizeof(struct termios)), 9600)
#endif
#if __GLIBC_PREREQ(2, 42)
CALL(cfsetbaud, ROOM(sizeof(struct termios)), 9600)
#endif
CALL(cfmakeraw, ROOM(24))
CALL(openpty, ROOM(sizeof(int)), ROOM(sizeof(int)), AMPLE,
     ROOM(offsetof(struct termios, c_cc) + 19), ROOM(sizeof(struct winsize)))
CALL(forkpty, ROOM(sizeof(int)), AMPLE, ROOM(offsetof(struct termios, c_cc) + 19),
     ROOM(sizeof(struct winsize)))
CALL(getttynam, TEXT("tty"))
CALL(getpass, TEXT("prompt"))

CALL(openlog, TEXT("name"), 0, LOG_USER)
CALL(addseverity, 5, TEXT("severe"))
CALL(fmtmsg, MM_PRINT, TEXT("a:b"), MM_INFO, TEXT("text"), TEXT("action"), TEXT("tag"))
CALL(klogctl, -1, AMPLE, 300)
// NOLINTEND(bugprone-*)
