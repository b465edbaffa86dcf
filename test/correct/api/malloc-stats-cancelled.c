// malloc_stats is no cancellation point.
// RUN: %each_way

#include "../Inputs/correct.h"

static bool has_returned;

static void *print_stats(void *unused) {
  pthread_cancel(pthread_self());
  malloc_stats();
  has_returned = true;
  pthread_testcancel();
  return NULL;
}

int main(void) {
  REQUIRE(join_thread(start_thread(print_stats, NULL)) == PTHREAD_CANCELED && has_returned);
}
