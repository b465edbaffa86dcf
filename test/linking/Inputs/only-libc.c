// Allocates only inside libc, and so names none of the allocation functions.
#include <stdio.h>

int main(int argc, char **argv) {
  (void)argc;
  // Closing the stream frees its buffer, and so checks the byte after that.
  FILE *stream = fopen("/dev/null", "w");
  putc_unlocked(0, stream);
  if (argv[1][0] == 'c')
    *(volatile char *)stream->_IO_buf_end = 0;
  return fclose(stream);
}
