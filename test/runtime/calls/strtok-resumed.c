// strtok(NULL, ...) is judged at the place where the last call stopped.
// RUN: %cc -w %s -o %t && %preload %t right
// RUN: %aborts %preload %t wrong 2>&1 | FileCheck %s
// RUN: %aborts %preload %t wrong freed 2>&1 | FileCheck %s --check-prefix=FREED

// CHECK: heap-buffer-overflow in strtok
// FREED: heap-use-after-free in strtok

#include "testing.h"

int main(int argc, char **argv) {
  const size_t size = sizeof "one,two" - is_wrong(argv);
  char *text = memcpy(allocate(size), "one,two", size);
  REQUIRE(strtok(text, ",") == text);
  if (argc > 2)
    free(OPAQUE(text));
  REQUIRE(strtok(NULL, ",") == text + 4 && !strtok(NULL, ","));

  // A string outside the heap takes over the place.
  char local[] = "a,b";
  free(text);
  REQUIRE(strtok(local, ",") == local && strtok(NULL, ",") == local + 2);
}
