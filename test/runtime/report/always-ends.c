// A program cannot run on after a report by ignoring SIGABRT, or by having no standard error.
// RUN: %cc %s -o %t && %preload %t right && %aborts %preload %t wrong

#include "testing.h"

#include <signal.h>

int main(int argc, char **argv) {
  signal(SIGABRT, SIG_IGN);
  close(STDERR_FILENO);
  char *block = allocate(8);
  free(OPAQUE(block));
  if (is_wrong(argv))
    free(block);
}
