// log_path=syslog reaches /dev/log: here the test's own, inside a folder of its own. It still does
// from a root that has none.
//
// REQUIRES: root
// RUN: %cc %s -o %t && rm -rf %t.root && mkdir -p %t.root/dev
// RUN: %preload SECHEAP_OPTIONS=log_path=syslog:on_error=log %t %t.root 2>&1 | FileCheck %s
// RUN: rm %t.root/dev/log
// RUN: %preload SECHEAP_OPTIONS=log_path=syslog:on_error=log %t %t.root /dev 2>&1 | FileCheck %s
// CHECK: received <11>secheap[{{[0-9]+}}]: =={{[0-9]+}}==ERROR: SecHeap: double-free in free

#include "testing.h"

#include <sys/socket.h>
#include <sys/un.h>

int main(int argc, char **argv) {
  REQUIRE(chroot(argv[1]) == 0 && chdir("/") == 0);
  const int daemon = socket(AF_UNIX, SOCK_DGRAM, 0);
  const struct sockaddr_un address = {AF_UNIX, "/dev/log"};
  REQUIRE(bind(daemon, (const struct sockaddr *)&address, sizeof address) == 0);
  REQUIRE(argc == 2 || (chroot(argv[2]) == 0 && chdir("/") == 0));
  char *block = allocate(1);
  free(OPAQUE(block));
  free(block);
  char line[200] = "";
  REQUIRE(recv(daemon, line, sizeof line - 1, MSG_DONTWAIT) > 0);
  printf("received %s\n", line);
}
