// The process whose start-up is measured. It allocates, so that a lazy allocator starts too.
// Given a file of /proc/self, it prints it, with calls that touch next to no more memory.
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

int main(int argc, char **argv) {
  void *volatile block = malloc(1);
  free(block);
  if (argc < 2)
    return 0;
  char text[2048];
  int file = open(argv[1], O_RDONLY);
  ssize_t size = file < 0 ? -1 : read(file, text, sizeof text);
  return size <= 0 || write(STDOUT_FILENO, text, size) != size;
}
