// getline may grow the program's block, and the capacity that it reports is the program's to use.
// RUN: %each_way

#include "../Inputs/correct.h"

int main(void) {
  FOR_EACH_SIZE(size) {
    char *text = filled(size, 'g');
    FILE *stream = fmemopen(text, size, "r");
    size_t capacity = size % 3;
    char *line = capacity ? allocate(capacity) : NULL;
    REQUIRE(stream && getline(&line, &capacity, stream) == (ssize_t)size);
    REQUIRE(strlen(line) == size && fclose(stream) == 0);
    check_and_free(memset(line, 1, capacity), 1, capacity);
    free(text);
  }
}
