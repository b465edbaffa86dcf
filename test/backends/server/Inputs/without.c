// without CALL PROGRAM...: runs the program under a filter that knows no such call. After a '!',
// the call ends the process that makes it.
#include "testing.h"

#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stddef.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>

static const struct {
  const char *name;
  unsigned number;
} calls[] = {{"memfd_create", SYS_memfd_create},
             {"flock", SYS_flock},
             {"setresuid", SYS_setresuid},
             {"mseal", 462}};

int main(int argc, char **argv) {
  const bool kills = argv[1][0] == '!';
  size_t index = 0;
  while (strcmp(calls[index].name, argv[1] + kills) != 0)
    REQUIRE(++index < COUNT_OF(calls));
  struct sock_filter steps[] = {
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
      BPF_JUMP(BPF_JMP | BPF_JEQ, calls[index].number, 0, 1),
      BPF_STMT(BPF_RET, kills ? SECCOMP_RET_KILL_THREAD : SECCOMP_RET_ERRNO | ENOSYS),
      BPF_STMT(BPF_RET, SECCOMP_RET_ALLOW)};
  const struct sock_fprog filter = {COUNT_OF(steps), steps};
  REQUIRE(setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0}) == 0);
  REQUIRE(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0);
  REQUIRE(prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter) == 0);
  execvp(argv[2], argv + 2);
  return 127;
}
