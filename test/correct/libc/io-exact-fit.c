// Input may fill a block to its last byte, and MSG_TRUNC may report more than was stored.
// RUN: %each_way

#include "../Inputs/correct.h"

#include <sys/socket.h>
#include <sys/uio.h>

int main(void) {
  int pair[2];
  FILE *file = tmpfile();
  REQUIRE(file && socketpair(AF_UNIX, SOCK_DGRAM, 0, pair) == 0);
  FOR_EACH_SIZE(size) {
    char *source = filled(size, 's'), *target = allocate(size);
    const ssize_t whole = (ssize_t)size;
    REQUIRE(fwrite(source, size, 1, file) == 1 && fseek(file, 0, SEEK_SET) == 0);
    REQUIRE(fread(target, 1, size, file) == size && fseek(file, 0, SEEK_SET) == 0);
    REQUIRE(fgets(target, (int)size, file) && strlen(target) == size - 1);
    REQUIRE(pread(fileno(file), target, size, 0) == whole && fseek(file, 0, SEEK_SET) == 0);
    if (size < 32 * KIB) {
      struct iovec halves[] = {
          {target, size / 2}, {target + size / 2, size - size / 2}, {target + size, 0}};
      REQUIRE(writev(pair[0], halves, 3) == whole && readv(pair[1], halves, 3) == whole);
      REQUIRE(send(pair[0], source, size, 0) == whole);
      REQUIRE(recv(pair[1], target + size - 1, 1, MSG_TRUNC) == whole);
    }
    check_and_free(target, 's', size);
    free(source);
  }
}
