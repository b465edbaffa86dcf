// without CALL PROGRAM...: runs the program under a filter that knows no such call. After a '!',
// the call ends the process that makes it.
#include "sandbox.h"

#include <sys/resource.h>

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
  REQUIRE(setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0}) == 0);
  answer_call(calls[index].number, kills ? SECCOMP_RET_KILL_THREAD : SECCOMP_RET_ERRNO | ENOSYS);
  execvp(argv[2], argv + 2);
  return 127;
}
