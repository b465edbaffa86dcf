// Children of one parent repeat neither each other's addresses nor the parent's.
// RUN: %cc %s -o %t && %preload %t

#include "testing.h"

#include <sys/mman.h>
#include <sys/wait.h>

enum { CHILDREN = 8, DRAWS = 16, SIZE = 24 };

typedef char *Sequence[DRAWS];

static void draw(Sequence sequence) {
  for (int i = 0; i < DRAWS; i++)
    sequence[i] = allocate(SIZE);
}

static int count_matches(Sequence first, Sequence second) {
  int matches = 0;
  for (int i = 0; i < DRAWS; i++)
    matches += first[i] == second[i];
  return matches;
}

int main(void) {
  Sequence *sequences = mmap(NULL, (CHILDREN + 1) * sizeof(Sequence), PROT_READ | PROT_WRITE,
                             MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  REQUIRE(sequences != MAP_FAILED);
  allocate(SIZE); // Leaves addresses drawn ahead, which the children must not use.
  for (int child = 0; child < CHILDREN; child++) {
    if (fork() == 0) {
      draw(sequences[child]);
      _exit(0);
    }
    int status;
    REQUIRE(wait(&status) > 0 && status == 0);
  }
  draw(sequences[CHILDREN]);

  // By chance, one draw in 512 matches.
  for (int i = 0; i <= CHILDREN; i++)
    for (int j = 0; j < i; j++)
      REQUIRE(count_matches(sequences[i], sequences[j]) < DRAWS / 2);
}
