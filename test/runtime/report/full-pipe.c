// A process ends after its report even if nobody reads its standard error.
// The emulator writes a last line of its own there, and waits for ever.
// UNSUPPORTED: emulator
// RUN: %cc %s -o %t && %preload %t right pipe
// RUN: %aborts %preload %t wrong pipe && %aborts %preload %t wrong socket

#include "testing.h"

#include <fcntl.h>
#include <sys/socket.h>

int main(int argc, char **argv) {
  int ends[2];
  REQUIRE((strcmp(argv[2], "pipe") == 0 ? pipe(ends) : socketpair(AF_UNIX, SOCK_STREAM, 0, ends)) ==
          0);
  REQUIRE(fcntl(ends[1], F_SETFL, O_NONBLOCK) == 0);
  while (write(ends[1], "x", 1) == 1)
    continue;
  REQUIRE(fcntl(ends[1], F_SETFL, 0) == 0 && dup2(ends[1], STDERR_FILENO) == STDERR_FILENO);
  char *block = allocate(8);
  free(OPAQUE(block));
  if (is_wrong(argv))
    free(block);
}
