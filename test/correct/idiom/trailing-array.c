// A last member declared [], [0] or [1] reaches to the block's end, even one short of the struct's.
// RUN: %each_way

#include "../Inputs/correct.h"

#define CHECK_TRAILING(bound, text, size)                                                          \
  do {                                                                                             \
    struct named {                                                                                 \
      long key;                                                                                    \
      char name bound;                                                                             \
    } *named = malloc(offsetof(struct named, name) + (size));                                      \
    REQUIRE(named);                                                                                \
    named->key = 1;                                                                                \
    for (size_t i = 0; i < (size); i++)                                                            \
      named->name[i] = 'x';                                                                        \
    memset(OPAQUE(named)->name, 'y', size);                                                        \
    strcpy(OPAQUE(named)->name, text);                                                             \
    REQUIRE(strlen(OPAQUE(named)->name) == (size) - 1 && named->key == 1);                         \
    free(named);                                                                                   \
  } while (0)

int main(void) {
  FOR_EACH_SIZE(size) {
    char *text = filled(size, 't');
    text[size - 1] = 0;
    CHECK_TRAILING([], text, size);
    CHECK_TRAILING([0], text, size);
    CHECK_TRAILING([1], text, size);
    free(text);
  }
}
