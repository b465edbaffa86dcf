// A resolver runs while the loader is still relocating, perhaps before the runtime's turn. It may
// call checked functions and allocate, and its blocks may be resized and freed later.
// RUN: %cc -O1 -DLIBRARY -fPIC -fno-plt -shared -Wl,-z,now %s -o %t.so
// RUN: %cc -O1 -Wl,-z,now %s %t.so -o %t && %preload %t
// RUN: %cc -O1 -Wl,-z,now %s %t.so %runtime_a -o %t.archive && %t.archive
// RUN: %if compiler %{ %secheap_cc -fsanitize=secheap -DLIBRARY -fPIC -fno-plt -shared %s -o %t.so %}
// RUN: %preload %t && %t.archive

#include "testing.h"

typedef char *text_function(void);

static char *text;

static char *get_text(void) { return text; }

__attribute__((noinline)) static void make_text(const char *word) {
  free(calloc(1, 5000));
  text = realloc(strdup(word), 16);
  if (strcmp(text, "early") == 0)
    snprintf(text + 5, 3, OPAQUE("%c"), '!');
}

static text_function *choose(void) {
  make_text(OPAQUE("early"));
  return get_text;
}
__attribute__((visibility("hidden"), ifunc("choose"))) char *chosen(void);

char *text_of_library(void);

#ifdef LIBRARY
char *text_of_library(void) { return chosen(); }
#else
int main(void) {
  REQUIRE(strcmp(chosen(), "early!") == 0);
  free(chosen());
  char *grown = realloc(text_of_library(), 1000);
  REQUIRE(strcmp(grown, "early!") == 0);
  free(grown);
}
#endif
