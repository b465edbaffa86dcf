// The process whose start-up is measured. It allocates, so that a lazy allocator starts too.
#include <stdlib.h>

int main(void) {
  void *volatile block = malloc(1);
  free(block);
  return 0;
}
