// Programs assert that mallopt accepts glibc's parameters.
// RUN: %each_way

#include "../Inputs/correct.h"

int main(void) {
  const int settings[][2] = {{M_ARENA_MAX, 1}, {M_MMAP_MAX, 0},  {M_MMAP_THRESHOLD, MIB},
                             {M_MXFAST, 0},    {M_TOP_PAD, MIB}, {M_TRIM_THRESHOLD, -1}};
  for (size_t i = 0; i < COUNT_OF(settings); i++) {
    REQUIRE(mallopt(settings[i][0], settings[i][1]) == 1);
    use_heap();
  }
}
