// malloc_info and malloc_stats count a block, and may write to a stream that allocates.
// RUN: %each_way

#include "../Inputs/correct.h"

static size_t number_after(const char *text, const char *section, const char *label) {
  REQUIRE((text = strstr(text, section)));
  REQUIRE((text = strstr(text, label)));
  return strtoul(text + strlen(label), NULL, 10);
}

int main(void) {
  char *block = allocate(5 * MIB), *text;
  size_t length;
  FILE *stream = open_memstream(&text, &length), *real_stderr = stderr;
  REQUIRE(stream && malloc_info(1, stream) != 0 && malloc_info(0, stream) == 0);
  stderr = stream;
  malloc_stats();
  stderr = real_stderr;
  REQUIRE(fclose(stream) == 0);
  REQUIRE(strstr(text, "<malloc version=") == text && strstr(text, "</malloc>"));
  REQUIRE(number_after(text, "type=\"mmap\"", "size=\"") / MIB == 5);
  REQUIRE(number_after(text, "Total", "in use bytes     =") / MIB == 5);
  free(text);
  free(block);
}
