// Frees a block twice if its argument is "wrong".

#include "testing.h"

int main(int argc, char **argv) {
  char *block = allocate(8);
  free(OPAQUE(block));
  if (is_wrong(argv))
    free(block);
}
