// With MSG_TRUNC, TCP discards the data and touches no buffer. A datagram is still stored.
// UNSUPPORTED: emulator
// RUN: %cc -w %s -o %t && %preload %t right && %preload SECHEAP_OPTIONS=profile=strict %t right
// RUN: %aborts %preload %t wrong 2>&1 | FileCheck %s

// CHECK: heap-buffer-overflow in recv

#include "testing.h"

#include <netinet/in.h>
#include <sys/socket.h>

static char data[5000];

static void discard_from_tcp(char *block) {
  struct sockaddr_in own = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
  socklen_t length = sizeof own;
  int listener = socket(AF_INET, SOCK_STREAM, 0), client = socket(AF_INET, SOCK_STREAM, 0);
  if (bind(listener, (void *)&own, length) != 0) // There is no loopback interface.
    return;
  REQUIRE(listen(listener, 1) == 0 && getsockname(listener, (void *)&own, &length) == 0);
  if (connect(client, (void *)&own, length) != 0)
    return;
  int server = accept(listener, NULL, NULL);
  REQUIRE(write(client, data, sizeof data) == sizeof data);
  REQUIRE(recv(server, block, 3000, MSG_TRUNC | MSG_WAITALL) == 3000);
  struct msghdr message = {.msg_iov = &(struct iovec){block, 2000}, .msg_iovlen = 1};
  REQUIRE(recvmsg(server, &message, MSG_TRUNC | MSG_WAITALL) == 2000);
}

int main(int argc, char **argv) {
  char *block = memset(allocate(16), '-', 16);
  discard_from_tcp(block);
  REQUIRE(all_bytes_are(block, '-', 16));

  int ends[2];
  const size_t length = 16 + is_wrong(argv);
  REQUIRE(socketpair(AF_UNIX, SOCK_DGRAM, 0, ends) == 0 && write(ends[0], data, length) > 0);
  REQUIRE(recv(ends[1], block, 3000, MSG_TRUNC) == length && all_bytes_are(block, 0, 16));
}
