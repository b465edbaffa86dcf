// refusing CALL[,CALL...] PROGRAM...: runs the program under a filter that makes those calls fail.
#include "sandbox.h"

#include <fcntl.h>
#include <sys/mman.h>

// A call is refused if its third argument, under the mask, has the value.
static const struct refusal {
  const char *name;
  unsigned call, mask, value;
} refusals[] = {
    {"getrandom", SYS_getrandom, 0, 0},
    {"seccomp", SYS_seccomp, 0, 0},
    {"unprotect", SYS_mprotect, PROT_WRITE, PROT_WRITE},
    {"open-to-write", SYS_openat, O_ACCMODE, O_RDWR},
    {"read-key", SYS_read, ~0U, 32},
};

// With a second argument of at most this size. The heap's own requests are larger than libc's
// table.
static void refuse(const struct refusal *what) {
  const unsigned most = what->call == SYS_mprotect ? 512 * KIB : ~0U;
  struct sock_filter steps[] = {LOAD_CALL,
                                BPF_JUMP(BPF_JMP | BPF_JEQ, what->call, 0, 6),
                                LOAD_ARGUMENT(1),
                                BPF_JUMP(BPF_JMP | BPF_JGT, most, 4, 0),
                                LOAD_ARGUMENT(2),
                                BPF_STMT(BPF_ALU | BPF_AND, what->mask),
                                BPF_JUMP(BPF_JMP | BPF_JEQ, what->value, 0, 1),
                                BPF_STMT(BPF_RET, SECCOMP_RET_ERRNO | EPERM),
                                BPF_STMT(BPF_RET, SECCOMP_RET_ALLOW)};
  install_filter(steps, COUNT_OF(steps));
}

int main(int argc, char **argv) {
  for (size_t i = 0; i < COUNT_OF(refusals); i++)
    if (strstr(argv[1], refusals[i].name))
      refuse(&refusals[i]);
  execvp(argv[2], argv + 2);
  return 127;
}
