// A thread can be cancelled in an fgets with a generous limit, and leaves the stream unlocked.
// After a logged report, a line that is too long still arrives whole.
// RUN: %cc %s -o %t && %preload SECHEAP_OPTIONS=on_error=log %t 2>&1 | FileCheck %s

// CHECK: heap-buffer-overflow in fgets
// CHECK: whole line

#include "testing.h"

#include <pthread.h>

static void *wait_for_line(void *stream) { return fgets(allocate(16), OPAQUE(100), stream); }

int main(void) {
  int ends[2];
  REQUIRE(pipe(ends) == 0);
  FILE *stream = fdopen(ends[0], "r");
  pthread_t thread;
  void *result;
  REQUIRE(pthread_create(&thread, NULL, wait_for_line, stream) == 0);
  REQUIRE(pthread_cancel(thread) == 0 && pthread_join(thread, &result) == 0);
  REQUIRE(result == PTHREAD_CANCELED && ftrylockfile(stream) == 0);

  // The alignment leaves the rest of a page mapped after the block.
  enum { LENGTH = 1000 };
  char line[LENGTH];
  memset(line, 'a', LENGTH - 1);
  line[LENGTH - 1] = '\n';
  REQUIRE(write(ends[1], line, LENGTH) == LENGTH);
  char *end = OPAQUE((char *)valloc(8));
  REQUIRE(fgets(end, OPAQUE(2 * LENGTH), stream) == end);
  REQUIRE(all_bytes_are(end, 'a', LENGTH - 1) && end[LENGTH - 1] == '\n' && !end[LENGTH]);
  fputs("whole line\n", stderr);
  _exit(0);
}
