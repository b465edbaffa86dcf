// Medium and large blocks need the server's attention only once in many calls, even where the two
// share a processor. The server's sleeps are counted, since each ends a round trip.
//
// RUN: %cc -O1 %s -o %t
// DEFINE: %{run} = taskset -c 0 %served %t
// RUN: %{run} churn 16384 && %{run} churn 40000 && %{run} churn 131072
// RUN: %{run} churn 200000 && %{run} churn 50000000 && %{run} keep 200000 && %{run} grow 200000

#include "Inputs/servers.h"

#include <sys/resource.h>

static long sleeps_of(pid_t server) { return field_of(server, "\nvoluntary_ctxt_switches:"); }

int main(int argc, char **argv) {
  const size_t size = to_size(argv[2]);
  const long calls = size < 135168 ? 50000 : 3000;
  const pid_t server = server_of(getpid());
  const long before = sleeps_of(server);
  char *block = NULL;
  for (long call = 0; call < calls; call++) {
    if (strcmp(argv[1], "churn") == 0)
      free(block);
    block = strcmp(argv[1], "grow") == 0 ? realloc(block, size + call * 5000) : allocate(size);
    REQUIRE(block);
  }
  const long sleeps = sleeps_of(server) - before;
  fprintf(stderr, "%ld sleeps in %ld calls\n", sleeps, calls);
  REQUIRE(sleeps < calls / 16);
  free(block);
}
