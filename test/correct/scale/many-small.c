// Millions of small blocks cost little more than their bytes.
// RUN: %each_way

#include "../Inputs/correct.h"

int main(void) {
  void *heads[4];
  for (size_t i = 0; i < COUNT_OF(heads); i++)
    heads[i] = filled_chain(16 * (i + 1), 16 * MIB);
  REQUIRE_RESIDENT_MIB(128);
  for (size_t i = 0; i < COUNT_OF(heads); i++)
    free_chain(heads[i]);
}
