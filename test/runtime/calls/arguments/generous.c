// A count that exceeds its block passes while the data fits, and gives glibc's results. One byte
// less is stopped.
// RUN: %cc -w %s -lresolv -o %t && %preload %t right
// RUN: %aborts %preload %t wrong user 2>&1 | FileCheck %s -DNAME=fgetpwent_r
// RUN: %aborts %preload SECHEAP_OPTIONS=check_counts=1 %t right 2>&1 | FileCheck %s -DNAME=fgetpwent_r
// RUN: %aborts %preload %t wrong frames 2>&1 | FileCheck %s -DNAME=backtrace
// RUN: %aborts %preload %t wrong answer 2>&1 | FileCheck %s -DNAME=res_mkquery
// RUN: %aborts %preload %t wrong queue 2>&1 | FileCheck %s -DNAME=mq_receive
// RUN: %aborts %preload %t wrong message 2>&1 | FileCheck %s -DNAME=msgrcv
// CHECK: ERROR: SecHeap: heap-buffer-overflow in [[NAME]]

#include "testing.h"

#include <arpa/inet.h>
#include <dirent.h>
#include <execinfo.h>
#include <fcntl.h>
#include <grp.h>
#include <mntent.h>
#include <mqueue.h>
#include <pwd.h>
#include <regex.h>
#include <resolv.h>
#include <search.h>
#include <sys/msg.h>
#include <sys/select.h>
#include <sys/wait.h>
#include <time.h>

#define GENEROUS OPAQUE(9000)

static const char *mistake = "";

static void *room(const char *name, size_t bytes) {
  return allocate(bytes - (strcmp(name, mistake) == 0));
}

static char *unterminated(const char *text) {
  return memcpy(allocate(strlen(text)), text, strlen(text));
}

static FILE *stream_of(char *text) { return fmemopen(text, strlen(text), "r"); }

// glibc wants one byte to spare, which shows it that the line is whole.
static void user(void) {
  char line[] = "name:x:1:2:full:/home:/shell\n";
  struct passwd entry, *found;
  char *buffer = room("user", sizeof line + 1);
  REQUIRE(fgetpwent_r(stream_of(line), &entry, buffer, GENEROUS, &found) == 0);
  REQUIRE(found == &entry && entry.pw_name == buffer && strcmp(entry.pw_shell, "/shell") == 0);
}

static void groups(void) {
  int count = GENEROUS;
  gid_t *list = room("groups", sizeof *list);
  REQUIRE(getgrouplist("no one", 5, list, &count) == 1 && count == 1 && *list == 5);
}

static void mount_entry(void) {
  char line[] = "a b c d\n", *buffer = allocate(sizeof line);
  struct mntent entry;
  REQUIRE(getmntent_r(stream_of(line), &entry, buffer, GENEROUS) == &entry);
  REQUIRE(entry.mnt_fsname == buffer && entry.mnt_opts == buffer + 6 && *entry.mnt_opts == 'd');
}

static void directory_entry(void) {
  struct dirent *entry = room("entry", 64), *found;
  // NOLINTNEXTLINE(bugprone-unsafe-functions): it is under test.
  REQUIRE(readdir_r(opendir("/proc/self/task"), entry, &found) == 0);
  REQUIRE(found == entry && strcmp(entry->d_name, ".") == 0);
}

// No frame of the check shows, whether the limit fits or not.
__attribute__((noinline)) static void frames(void) {
  void *plain[64];
  const int count = backtrace(plain, COUNT_OF(plain));
  REQUIRE(count > 1 && plain[1] == __builtin_return_address(0));
  void **tight = room("frames", count * sizeof *tight);
  REQUIRE(backtrace(tight, GENEROUS) == count && tight[1] == plain[1]);
}

// Binary data may end in any byte.
static void answer(void) {
  unsigned char *query = room("answer", 19);
  REQUIRE(res_mkquery(QUERY, "a", 0xfdfd, T_A, NULL, 0, NULL, query, GENEROUS) == 19);
  REQUIRE(query[18] == 0xfd);
  REQUIRE(dn_comp("a..b", (unsigned char *)allocate(1), GENEROUS, NULL, NULL) == -1);
}

static void queue(void) {
  char name[32], *text = room("queue", 5);
  snprintf(name, sizeof name, "/secheap-test-%d", getpid());
  const mqd_t own = mq_open(name, O_CREAT | O_EXCL | O_RDWR, 0600, &(struct mq_attr){0, 1, 64});
  REQUIRE(own != -1 && mq_unlink(name) == 0 && mq_send(own, "hello", 5, 0) == 0);
  REQUIRE(mq_receive(own, text, GENEROUS, NULL) == 5 && text[4] == 'o');
}

// A child receives, so that the queue is removed even if the child is stopped.
static void message(void) {
  const struct {
    long type;
    char text[5];
  } sent = {7, {'h', 'e', 'l', 'l', 'o'}};
  const int own = msgget(IPC_PRIVATE, 0600);
  REQUIRE(own >= 0);
  if (msgsnd(own, &sent, sizeof sent.text, 0) == 0 && fork() == 0) {
    const size_t bytes = sizeof sent.type + sizeof sent.text;
    void *received = room("message", bytes);
    _exit(msgrcv(own, received, GENEROUS, 0, 0) != 5 || memcmp(received, &sent, bytes) != 0);
  }
  int status = -1;
  wait(&status);
  REQUIRE(msgctl(own, IPC_RMID, NULL) == 0);
  if (WIFSIGNALED(status))
    abort();
  REQUIRE(status == 0);
}

// The kernel stops at the end of the table of descriptors. An emulator does not.
static void descriptors(void) {
  fd_set *set = calloc(1, sizeof *set);
  errno = EDOM;
  if (!is_emulated())
    REQUIRE(select(GENEROUS, set, NULL, NULL, &(struct timeval){0}) == 0 && errno == EDOM);
}

static int comparisons;

static int compare(const void *key, const void *element) {
  comparisons++;
  return *(const char *)key - *(const char *)element;
}

static void texts_that_end_early(void) {
  char *letters = unterminated("abc");
  size_t count = GENEROUS;
  REQUIRE(lfind("c", letters, &count, 1, compare) == letters + 2 && comparisons == 3);
  count = 3;
  REQUIRE(lsearch("b", letters, &count, 1, compare) == letters + 1 && count == 3);

  regex_t pattern;
  regmatch_t range = {0, 3};
  REQUIRE(regcomp(&pattern, "c", 0) == 0);
  REQUIRE(regexec(&pattern, letters, 1, &range, REG_STARTEND) == 0 && range.rm_so == 2);

  REQUIRE(inet_addr(unterminated("1.2.3.4 and more")) == htonl(0x01020304));
  struct tm time = {0};
  REQUIRE(strptime(unterminated("12 and more"), "%H", &time) && time.tm_hour == 12);
}

int main(int argc, char **argv) {
  if (is_wrong(argv))
    mistake = argv[2];
  user();
  groups();
  mount_entry();
  directory_entry();
  frames();
  answer();
  queue();
  message();
  descriptors();
  texts_that_end_early();
}
