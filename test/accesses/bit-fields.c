// A bit-field is judged by its own bytes, not by the word that holds it.
//
// DEFINE: %{check} = %t right && %aborts %t wrong load && %aborts %t wrong store
// RUN: %cc_all -O0 %s -o %t && %{check}
// RUN: %cc_all -O2 %s -o %t && %{check}

#include "testing.h"

struct header {
  unsigned version : 4, kind : 7;
  int delta : 9;
  unsigned flags : 4, extension : 8;
};

int main(int argc, char **argv) {
  struct header *header = (struct header *)memset(allocate(3), 0, 3);
  OPAQUE(header)->version = 5;
  OPAQUE(header)->delta = OPAQUE(-200);
  OPAQUE(header)->flags = 9;
  for (int round = OPAQUE(100); round != 0; round--)
    header->kind++;
  header = OPAQUE(header);
  REQUIRE(header->version == 5 && header->kind == 100 && header->delta == -200 &&
          header->flags == 9);
  if (is_wrong_in(argv, "load"))
    OPAQUE(+header->extension);
  if (is_wrong_in(argv, "store"))
    OPAQUE(header)->extension = 1;
  free(OPAQUE(header));
}
