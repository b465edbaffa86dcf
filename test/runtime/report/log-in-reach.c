// A worker reaches the log after it has closed its files, changed its root and become nobody.
//
// REQUIRES: root
// RUN: %cc %s -o %t && rm -rf %t.dir && mkdir -p %t.dir/root && cd %t.dir
// DEFINE: %{log} = %preload SECHEAP_OPTIONS=on_error=log:symbolize=0:log_path=%t.dir
// RUN: %{log}/user %t user 2>&1 | count 0 && FileCheck %s < user
// RUN: %{log}/effective %t effective 2>&1 | count 0 && FileCheck %s < effective
// RUN: %{log}/raw %t raw 2>&1 | count 0 && FileCheck %s < raw
// RUN: %{log}/files %t files 2>&1 | count 0 && FileCheck %s < files
// RUN: %{log}/own.%%p %t user 2>&1 | count 0 && cat own.* | FileCheck %s
// CHECK: ERROR: SecHeap: double-free
//
// The same path in the new root is another file.
// RUN: mkdir -p root/%t.dir && %{log}/jailed %t root 2>&1 | count 0 && FileCheck %s < jailed
// RUN: find root -type f | count 0
//
// RUN: %cc -static %s %runtime_a -o %t.static
// RUN: env SECHEAP_OPTIONS=on_error=log:log_path=static %t.static user && FileCheck %s < static
//
// A process that gives up nothing makes no file.
// RUN: %{log}/unused %t same && not test -e unused

#include "testing.h"

#include <sys/syscall.h>
#include <sys/wait.h>

enum { NOBODY = 65534 };

int main(int argc, char **argv) {
  const char *how = argv[1];
  int status = 0;
  if (fork() != 0)
    return wait(&status) < 0 || status != 0;
  for (int descriptor = 3; descriptor < 64; descriptor++)
    close(descriptor);
  if (strcmp(how, "same") == 0)
    return setuid(0);
  if (strcmp(how, "root") == 0)
    REQUIRE(chroot("root") == 0 && chdir("/") == 0);
  else if (strcmp(how, "raw") == 0)
    REQUIRE(syscall(SYS_setresuid, NOBODY, NOBODY, NOBODY) == 0);
  else if (strcmp(how, "files") == 0)
    REQUIRE(syscall(SYS_setfsuid, NOBODY) == 0);
  else
    REQUIRE((strcmp(how, "user") == 0 ? setuid : seteuid)(NOBODY) == 0);
  char *block = allocate(1);
  free(OPAQUE(block));
  free(block); // NOLINT(clang-analyzer-unix.Malloc): the mistake
}
