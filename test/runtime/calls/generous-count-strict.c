// check_counts, which strict turns on, stops a count beyond the block whatever the data.
// RUN: %cc -w %s -o %t && %preload %t wrong read && %preload %t wrong memcmp
// RUN: %preload SECHEAP_OPTIONS=profile=strict %t right read
// RUN: %preload SECHEAP_OPTIONS=profile=strict %t right memcmp
// RUN: %aborts %preload SECHEAP_OPTIONS=profile=strict %t wrong read 2>&1 | FileCheck %s
// RUN: %aborts %preload SECHEAP_OPTIONS=check_counts=1 %t wrong readv 2>&1 | FileCheck %s
// RUN: %aborts %preload SECHEAP_OPTIONS=check_counts=1 %t wrong fread 2>&1 | FileCheck %s
// RUN: %aborts %preload SECHEAP_OPTIONS=check_counts=1 %t wrong memcmp 2>&1 | FileCheck %s

// CHECK: heap-buffer-overflow in {{f?readv?|memcmp}}
// CHECK-NEXT: of {{(size )?}}9

#include "testing.h"

#include <fcntl.h>
#include <sys/uio.h>

int main(int argc, char **argv) {
  char *block = calloc(8, 1);
  const size_t count = 8 + is_wrong(argv);
  int empty = open("/dev/null", O_RDONLY);
  if (strcmp(argv[2], "read") == 0)
    REQUIRE(read(empty, block, count) == 0);
  else if (strcmp(argv[2], "readv") == 0)
    REQUIRE(readv(empty, &(struct iovec){block, count}, 1) == 0);
  else if (strcmp(argv[2], "fread") == 0)
    REQUIRE(fread(block, 1, count, fdopen(empty, "r")) == 0);
  else
    REQUIRE(memcmp(block, "different", count) < 0);
}
