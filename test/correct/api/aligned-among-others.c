// A size class draws larger slots until it has a pool of its own, and those may be less aligned. An
// aligned request never gets one, before or after that change, whatever its thread has queued.
// RUN: %each_way

#include "../Inputs/correct.h"

static void *mix(void *unused) {
  // Each of these sizes has slots that are multiples of its alignment, but a shared pool has not.
  const size_t cases[][2] = {{90, 32}, {120, 128}, {180, 64}, {250, 256}, {760, 256}, {1500, 64}};
  for (size_t each = 0; each < COUNT_OF(cases); each++) {
    const size_t size = cases[each][0], alignment = cases[each][1];
    void *head = NULL;
    // The first aligned request ends the sharing, so it comes when the queue is long.
    for (int round = 0; round < 1000; round++)
      free(filled(size, 1));
    for (int round = 0; round < 3000; round++) {
      char *aligned = OPAQUE((char *)memalign(alignment, size));
      REQUIRE(aligned && is_aligned(aligned, alignment));
      head = chain(chain(head, memset(aligned, 2, size)), filled(size, 1));
    }
    free_chain(head);
  }
  return unused;
}

static void mix_in_threads(void) {
  pthread_t other = start_thread(mix, NULL);
  mix(NULL);
  join_thread(other);
}

int main(void) {
  in_child(mix_in_threads);
  mix(NULL);
}
