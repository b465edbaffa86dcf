// Each line is one message, on either type of socket. The daemon here is the test's own.
// RUN: cd %source_dir/runtime && %cxx -I. -Iinclude %s report/syslog.cpp base/text.cpp \
// RUN:   os/libc.cpp os/process.cpp os/syscall.cpp -ffunction-sections -Wl,--gc-sections -o %t
// RUN: rm -rf %t.dir && mkdir %t.dir && cd %t.dir && %t | FileCheck %s

// CHECK: <11>secheap[{{[0-9]+}}]: one{{$}}
// CHECK-NEXT: <11>secheap[{{[0-9]+}}]: two{{$}}
// CHECK-NEXT: <11>secheap[{{[0-9]+}}]: three{{$}}
// CHECK-NEXT: no daemon: -2

#include "report/syslog.h"

#include <cstdio>
#include <sys/socket.h>
#include <sys/un.h>

using secheap::report::connectToSyslog;
using secheap::report::sendToSyslog;

static int bound(const sockaddr_un &address, int type) {
  const int descriptor = socket(AF_UNIX, type | SOCK_NONBLOCK, 0);
  return bind(descriptor, reinterpret_cast<const sockaddr *>(&address), sizeof address) == 0
             ? descriptor
             : -1;
}

static void printMessage(int descriptor) {
  char message[128] = {};
  recv(descriptor, message, sizeof message - 1, 0);
  puts(message);
}

int main() {
  const int datagrams = bound({AF_UNIX, "datagrams"}, SOCK_DGRAM);
  sendToSyslog(connectToSyslog("datagrams"), "one\ntwo\n");
  printMessage(datagrams);
  printMessage(datagrams);

  const int stream = bound({AF_UNIX, "stream"}, SOCK_STREAM);
  listen(stream, 1);
  sendToSyslog(connectToSyslog("stream"), "three\n");
  printMessage(accept(stream, nullptr, nullptr));
  printf("no daemon: %ld\n", connectToSyslog("missing"));
}
