// A source string must end inside its block.
// RUN: %cc %s -o %t && %preload %t right
// RUN: %aborts %preload %t wrong strcpy 2>&1 | FileCheck %s -DCALL=strcpy
// RUN: %aborts %preload %t wrong strcat 2>&1 | FileCheck %s -DCALL=strcat
// RUN: %aborts %preload %t wrong strncpy 2>&1 | FileCheck %s -DCALL=strncpy
// RUN: %aborts %preload %t wrong strncat 2>&1 | FileCheck %s -DCALL=strncat

// CHECK: ERROR: SecHeap: heap-buffer-overflow in [[CALL]]
// CHECK-NEXT: READ of {{.*}} past the end of a 13-byte block

#include "testing.h"

static bool is_chosen(char **argv, const char *call) {
  return !argv[2] || strcmp(argv[2], call) == 0;
}

int main(int argc, char **argv) {
  static char copy[MIB];
  char *text = allocate(13);
  store_bytes(text, 'x', 13);
  if (!is_wrong(argv))
    text[12] = '\0';

  if (is_chosen(argv, "strcpy"))
    strcpy(copy, text);
  if (is_chosen(argv, "strcat"))
    strcat(copy, text);
  if (is_chosen(argv, "strncpy"))
    strncpy(copy, text, 100);
  if (is_chosen(argv, "strncat"))
    strncat(copy, text, 100);
  REQUIRE(all_bytes_are(copy, 'x', 12));
}
