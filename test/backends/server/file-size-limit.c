// A child gets a server under a hard RLIMIT_FSIZE, and still cannot write the replies.
//
// RUN: %cc %s -o %t && %cc %S/Inputs/without.c -o %t.without
// RUN: %served taskset -c 0 %t 102400 && %t.without mseal %served taskset -c 0 %t 102400
// RUN: %served %t 0 2>&1 | cat && %served %t 5000 2>&1 | cat
// RUN: %t.without mseal %served %t 0 2>&1 | FileCheck %s
// CHECK: cannot start the heap server: RLIMIT_FSIZE is too small, and mseal

#include "Inputs/servers.h"

#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>

static bool has_mseal(void) { return syscall(462, 0, 0, 0) == 0; }

static void replies_stay_read_only(void) {
  FILE *maps = fopen("/proc/self/maps", "r");
  REQUIRE(maps);
  size_t found = 0;
  for (char line[512]; fgets(line, sizeof line, maps);) {
    if (!strstr(line, " r--s "))
      continue;
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    REQUIRE(mprotect((void *)strtoul(line, NULL, 16), page_size(), PROT_READ | PROT_WRITE) != 0);
    found++;
  }
  fclose(maps);
  REQUIRE(found != 0);
}

int main(int argc, char **argv) {
  const size_t limit = to_size(argv[1]);
  const pid_t child = fork();
  if (child == 0) {
    REQUIRE(setrlimit(RLIMIT_FSIZE, &(struct rlimit){limit, limit}) == 0);
    for (size_t size = 10; size < MIB; size *= 2)
      free(memset(allocate(size), 1, size));
    churn(5000);
    replies_stay_read_only();
    raise(SIGSTOP);
  }
  int status = 0;
  REQUIRE(waitpid(child, &status, WUNTRACED) == child);
  if (!WIFSTOPPED(status)) {
    REQUIRE(WTERMSIG(status) == SIGABRT && limit < (size_t)100 * KIB && !has_mseal());
    return 0;
  }
  const pid_t server = server_of(child);
  REQUIRE(server != 0 && kill(child, SIGKILL) == 0);
  require_end_of(server);
}
