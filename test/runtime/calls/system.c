// System queries are judged by what they write, and behave as glibc's do.
// RUN: %cc -w %s -o %t && %preload PATH=/nonexistent %t check
// RUN: %t compare > %t.plain && %preload %t compare > %t.checked
// On AArch64 an epoll_event has padding, which the kernel skips and a checked call may fill.
// RUN: %if aarch64 %{ sed -i /^epoll_wait/d %t.plain %t.checked %}
// RUN: diff %t.plain %t.checked

#include "Inputs/boundary.h"

#include <arpa/inet.h>
#include <netdb.h>
#include <poll.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <time.h>
#include <wchar.h>

char *__getcwd_chk(char *, size_t, size_t);
char *__realpath_chk(const char *, char *, size_t);
ssize_t __readlink_chk(const char *, char *, size_t, size_t);
int __poll_chk(void *, nfds_t, int, size_t);
int __xpg_strerror_r(int, char *, size_t);

static const struct tm date = {.tm_year = 100, .tm_mday = 1};
static const time_t moment = 86400;
static struct sockaddr_in address = {.sin_family = AF_INET};
static char host[256];

static int three_ready(void) {
  int poller = epoll_create1(0);
  for (int i = 0; i < 3; i++)
    REQUIRE(epoll_ctl(poller, EPOLL_CTL_ADD, eventfd(1, 0), &(struct epoll_event){EPOLLIN}) == 0);
  return poller;
}

#define NUMERIC (NI_NUMERICHOST | NI_NUMERICSERV)

CASE(WRITES, getcwd, sizeof "/proc", p, GENEROUS)
CASE(WRITES, __getcwd_chk, sizeof "/proc", p, GENEROUS, UNKNOWN)
CASE(WRITES, realpath, sizeof "/proc", ".", p)
CASE(WRITES, __realpath_chk, sizeof "/proc", ".", p, UNKNOWN)
CASE(WRITES, readlink, strlen("/proc"), "self/cwd", p, GENEROUS)
CASE(WRITES, readlink, 3, "self/cwd", p, n)
CASE(WRITES, __readlink_chk, strlen("/proc"), "self/cwd", p, GENEROUS, UNKNOWN)
CASE(WRITES, gethostname, strlen(host) + 1, p, GENEROUS)
CASE(WRITES, confstr, confstr(_CS_PATH, NULL, 0), _CS_PATH, p, GENEROUS)
CASE(WRITES, ctermid, sizeof "/dev/tty", p)
CASE(WRITES, uname, sizeof(struct utsname), p)
#if __GLIBC_PREREQ(2, 33)
CASE(WRITES, stat, sizeof(struct stat), "/", p)
CASE(WRITES, fstat, sizeof(struct stat), 0, p)
#endif
CASE(WRITES, strftime, sizeof "year 2000", p, GENEROUS, "year %Y", &date)
CASE(WRITES, wcsftime, sizeof L"year 2000", p, GENEROUS, L"year %Y", &date)
// NOLINTNEXTLINE(bugprone-unsafe-functions): it is under test.
CASE(WRITES, asctime_r, 26, &date, p)
CASE(WRITES, ctime_r, 26, &moment, p)
CASE(WRITES, localtime_r, sizeof(struct tm), &moment, p)
#if __GLIBC_PREREQ(2, 32) // An older one writes the last byte of the buffer too.
CASE(WRITES, strerror_r, sizeof "Unknown error 999", 999, p, GENEROUS)
#endif
CASE(WRITES, __xpg_strerror_r, sizeof "Bad address", EFAULT, p, GENEROUS)
CASE(WRITES, inet_ntop, sizeof "0.0.0.0", AF_INET, &address.sin_addr, p, GENEROUS)
CASE(READS, inet_ntop, 16, AF_INET6, p, (char[64]){0}, 64)
CASE(WRITES, inet_pton, 4, AF_INET, "1.2.3.4", p)
CASE(WRITES, inet_pton, 16, AF_INET6, "::1", p)
CASE(WRITES, getnameinfo, 8, (void *)&address, sizeof address, p, GENEROUS, NULL, 0, NUMERIC)
CASE(WRITES, getnameinfo, 2, (void *)&address, sizeof address, NULL, 0, p, GENEROUS, NUMERIC)
CASE(WRITES, poll, 3 * sizeof(struct pollfd), p, 3, 0)
CASE(WRITES, __poll_chk, 3 * sizeof(struct pollfd), p, 3, 0, UNKNOWN)
CASE(WRITES, ppoll, 3 * sizeof(struct pollfd), p, 3, &(struct timespec){0}, NULL)
CASE(WRITES, epoll_wait, 3 * sizeof(struct epoll_event), three_ready(), p, GENEROUS, 0)
CASE(WRITES, pipe, 2 * sizeof(int), p)
CASE(READS_STRING, mkstemp, 13, p)
CASE(READS_STRING, fopen, 13, p, "r")
#if __GLIBC_PREREQ(2, 33)
CASE(READS_STRING, stat, 13, p, &(struct stat){0})
#endif
CASE(READS_STRING, access, 13, p, F_OK)
CASE(READS_STRING, getenv, 13, p)
CASE(READS_STRING, setenv, 13, "NAME", p, 1)

static void failures_write_nothing(void) {
  char *small = allocate(4);
  REQUIRE(inet_pton(AF_INET6, "1.2.3.4", small) == 0);
  REQUIRE(readlink("missing", small, GENEROUS) == -1 && errno == ENOENT);
  REQUIRE(strerror_r(EFAULT, small, GENEROUS) != small);
  free(small);
}

int main(int argc, char **argv) {
  REQUIRE(chdir("/proc") == 0 && gethostname(host, sizeof host) == 0);
  run_cases(argv[1], "fstat localtime_r poll __poll_chk ppoll");
  failures_write_nothing();
}
