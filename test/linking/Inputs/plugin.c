#include "scenario.h"

#ifdef ASKS_RANGE
#include <secheap.h>
#endif

// The host has one too.
int whose(void) { return 'p'; }

int run(const char *scenario) {
#ifdef ASKS_RANGE
  char *block = strdup("abc");
  REQUIRE(secheap_range(block + 1) == 3 && secheap_base(block + 1) == block);
  free(block);
  REQUIRE(secheap_range(&block) == -1);
#endif
  run_scenario(scenario);
  return 0;
}

// Frees the host's block, and returns one for the host to free.
char *exchange(char *block) {
  free(block);
  block = allocate(1);
  *block = (char)whose();
  return block;
}
