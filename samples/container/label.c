// Copies its argument into a block of 20 bytes, whether it fits or not.

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(int argc, char **argv) {
  char *label = argc == 2 ? malloc(20) : NULL;
  if (!label)
    return 2;
  memcpy(label, argv[1], strlen(argv[1]) + 1);
  puts(label);
  free(label);
  return 0;
}
