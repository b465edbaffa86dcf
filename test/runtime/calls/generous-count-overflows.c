// Data that does not fit is stopped before a byte lands outside. After a logged report, all
// arrives.
// RUN: %cc -w %s -o %t
// RUN: %preload %t read stopped && %preload %t readv stopped && %preload %t fread stopped
// RUN: %preload SECHEAP_OPTIONS=on_error=log %t read logged 2>&1 | FileCheck %s
// RUN: %preload SECHEAP_OPTIONS=on_error=log %t readv logged 2>&1 | FileCheck %s
// RUN: %preload SECHEAP_OPTIONS=on_error=log %t fread logged 2>&1 | FileCheck %s

// CHECK: heap-buffer-overflow in {{f?readv?}}

#include "testing.h"

#include <signal.h>
#include <sys/mman.h>
#include <sys/uio.h>

enum { ROOM = 8, LENGTH = 1000 };

static char *block;
static char byte_after;

static void on_abort(int signal) { _exit(block[ROOM] != byte_after); }

int main(int argc, char **argv) {
  // The alignment leaves the rest of a page mapped after the block.
  block = OPAQUE((char *)valloc(ROOM));
  byte_after = block[ROOM];
  const char other = (char)~byte_after;
  char data[LENGTH];
  memset(data, other, LENGTH);
  int file = memfd_create("data", 0);
  REQUIRE(pwrite(file, data, LENGTH, 0) == LENGTH);
  signal(SIGABRT, on_abort);

  const size_t count = OPAQUE(2 * LENGTH);
  if (strcmp(argv[1], "read") == 0)
    REQUIRE(read(file, block, count) == LENGTH);
  else if (strcmp(argv[1], "readv") == 0)
    REQUIRE(readv(file, &(struct iovec){block, count}, 1) == LENGTH);
  else
    REQUIRE(fread(block, 1, count, fdopen(file, "r")) == LENGTH);
  _exit(strcmp(argv[2], "logged") != 0 || !all_bytes_are(block, other, LENGTH));
}
