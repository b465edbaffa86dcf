// Starting other programs leaves the heap whole, even if a child of vfork allocates, as shells do.
// NOLINTBEGIN(bugprone-unsafe-functions,bugprone-command-processor,clang-analyzer-*)
// RUN: %each_way

#include "../Inputs/correct.h"

#include <spawn.h>

int main(int argc, char **argv) {
  use_heap();
  if (argc > 1)
    return 0;
  char *kept = filled(70000, 1), *arguments[] = {argv[0], "child", NULL};
  pid_t child = vfork();
  if (child == 0) {
    use_heap();
    execv(argv[0], arguments);
    _exit(1);
  }
  require_success(child);
  REQUIRE(posix_spawn(&child, argv[0], NULL, NULL, arguments, environ) == 0);
  require_success(child);
  REQUIRE(system("true") == 0);
  FILE *output = popen("printf x", "r");
  REQUIRE(output && fgetc(output) == 'x' && pclose(output) == 0);
  use_heap();
  check_and_free(kept, 1, 70000);
}
// NOLINTEND(bugprone-unsafe-functions,bugprone-command-processor,clang-analyzer-*)
