#include "scenario.h"

int main(int argc, char **argv) {
  REQUIRE(argc == 2);
  // Without PIE, this makes a stub in the program the address of each function everywhere.
  OPAQUE (&free)(OPAQUE (&malloc)(1));
  REQUIRE(OPAQUE(&strcpy));
  run_scenario(argv[1]);
}
