// A program may overwrite its environment, as setproctitle does, clear it, and pass none on.
// RUN: %each_way

#include "../Inputs/correct.h"

int main(int argc, char **argv) {
  char *preload = NULL;
  for (char **variable = environ; *variable; variable++) {
    if (strstr(*variable, "LD_PRELOAD=") == *variable)
      preload = strdup(*variable);
    memset(*variable, '#', strlen(*variable));
  }
  REQUIRE(clearenv() == 0);
  in_child(use_heap);
  use_heap();
  if (argc == 1)
    REQUIRE(execle(argv[0], argv[0], "again", NULL, (char *[]){preload, NULL}) == 0);
}
