// Time: each argument of the rows in time.def.
// RUN: rm -rf %t.folder && mkdir %t.folder && cd %t.folder
// RUN: %cc -w %s -o %t && %preload PATH=/nonexistent %t

#include "../Inputs/arguments.h"

#include <limits.h>
#include <sys/time.h>
#include <sys/timeb.h>
#include <sys/timerfd.h>
#include <sys/timex.h>
#include <wchar.h>

// No clock is changed: each call that could do so has a value or a clock that is refused, or asks
// for no change.
static void prepare(void) {}

// NOLINTBEGIN(bugprone-*): these functions are under test, whatever their merits.
CALL(time, ROOM(sizeof(void *)))
CALL(gettimeofday, ROOM(sizeof(struct timeval)), ROOM(sizeof(struct timezone)))
CALL(settimeofday, COPY(&(struct timeval){0, -1}, sizeof(struct timeval)),
     ROOM(sizeof(struct timezone)))
CALL(clock_gettime, CLOCK_MONOTONIC, ROOM(sizeof(struct timespec)))
CALL(clock_getres, CLOCK_MONOTONIC, ROOM(sizeof(struct timespec)))
CALL(clock_settime, CLOCK_MONOTONIC, ROOM(sizeof(struct timespec)))
CALL(clock_getcpuclockid, 0, ROOM(sizeof(int)))
CALL(timespec_get, ROOM(sizeof(struct timespec)), TIME_UTC)
#if __GLIBC_PREREQ(2, 34)
CALL(timespec_getres, ROOM(sizeof(struct timespec)), TIME_UTC)
#endif
CALL(ftime, ROOM(END_OF(struct timeb, dstflag)))
CALL(nanosleep, ROOM(sizeof(struct timespec)), ROOM(sizeof(struct timespec)))
CALL(clock_nanosleep, CLOCK_MONOTONIC, 0, ROOM(sizeof(struct timespec)),
     ROOM(sizeof(struct timespec)))
CALL(adjtime, COPY(&(struct timeval){INT_MAX, 0}, sizeof(struct timeval)),
     ROOM(sizeof(struct timeval)))
CALL(adjtimex, ROOM(sizeof(struct timex)))
CALL(ntp_adjtime, ROOM(sizeof(struct timex)))
CALL(clock_adjtime, CLOCK_MONOTONIC, ROOM(sizeof(struct timex)))
#if __GLIBC_PREREQ(2, 34)
CALL(ntp_gettimex, ROOM(sizeof(struct ntptimeval)))
#endif

CALL(getitimer, ITIMER_VIRTUAL, ROOM(sizeof(struct itimerspec)))
CALL(setitimer, ITIMER_VIRTUAL, ROOM(sizeof(struct itimerspec)), ROOM(sizeof(struct itimerspec)))
CALL(timer_create, -1, ROOM(END_OF(struct sigevent, sigev_notify_attributes)), ROOM(sizeof(void *)))
#if __GLIBC_PREREQ(2, 34) // An older one follows the null timer.
CALL(timer_settime, NULL, 0, ROOM(sizeof(struct itimerspec)), ROOM(sizeof(struct itimerspec)))
CALL(timer_gettime, NULL, ROOM(sizeof(struct itimerspec)))
#endif
CALL(timerfd_settime, -1, 0, ROOM(sizeof(struct itimerspec)), ROOM(sizeof(struct itimerspec)))
CALL(timerfd_gettime, -1, ROOM(sizeof(struct itimerspec)))

CALL(gmtime, ROOM(sizeof(void *)))
CALL(localtime, ROOM(sizeof(void *)))
CALL(ctime, ROOM(sizeof(void *)))
CALL(gmtime_r, ROOM(sizeof(void *)), ROOM(sizeof(struct tm)))
CALL(localtime_r, ROOM(sizeof(void *)), ROOM(sizeof(struct tm)))
CALL(mktime, ROOM(sizeof(struct tm)))
CALL(timegm, ROOM(sizeof(struct tm)))
CALL(timelocal, ROOM(sizeof(struct tm)))
CALL(asctime, ROOM(END_OF(struct tm, tm_wday)))
CALL(asctime_r, COPY(&date, END_OF(struct tm, tm_wday)), ROOM(26))
CALL(ctime_r, ROOM(sizeof(void *)), ROOM(26))
CALL(strftime, ROOM(sizeof "2000"), 300, TEXT("%Y"), COPY(&date, sizeof(struct tm)))
CALL(strftime_l, ROOM(sizeof "2000"), 300, TEXT("%Y"), COPY(&date, sizeof(struct tm)), c_locale())
CALL(wcsftime, AMPLE, 300, L"%Y", COPY(&date, sizeof date))
CALL(wcsftime_l, AMPLE, 300, L"%Y", COPY(&date, sizeof date), c_locale())
CALL(strptime, COPY("7", 1), TEXT("7"), AMPLE)
CALL(strptime, "7", "%H", ROOM(END_OF(struct tm, tm_hour)))
CALL(strptime_l, COPY("7", 1), TEXT("7"), AMPLE, c_locale())
CALL(strptime_l, "7", "%H", ROOM(END_OF(struct tm, tm_hour)), c_locale())
CALL(getdate, TEXT("noon"))
CALL(getdate_r, TEXT("noon"), ROOM(sizeof(struct tm)))
// NOLINTEND(bugprone-*)
