// The child of a lone thread can use the heap although no fork handler ran.
// RUN: %each_way

#include "../Inputs/correct.h"

#include <signal.h>
#include <sys/syscall.h>

static pid_t raw_fork(void) { return (pid_t)syscall(SYS_clone, SIGCHLD, 0, 0, 0, 0); }

static void check(pid_t (*split)(void)) {
  char *inherited = filled(500, 1);
  pid_t child = split();
  check_and_free(inherited, 1, 500);
  free_chain(filled_chain(500, 4 * MIB));
  use_heap();
  if (child == 0)
    _exit(0);
  require_success(child);
}

int main(void) {
  check(raw_fork);
#if __GLIBC_PREREQ(2, 34)
  check(_Fork);
#endif
}
