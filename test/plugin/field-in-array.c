// A member's bound does not hide that the whole element lies outside its array.
// RUN: %clang -fplugin=%plugin -O2 %s %runtime_a -o %t
// RUN: %t right
// RUN: %aborts env PATH=/nonexistent %t wrong 2>&1 | FileCheck %s
// CHECK: ERROR: SecHeap: {{.*}}-overflow in strcpy
#include "testing.h"

struct record {
  char name[12];
  int id;
};

int main(int argc, char **argv) {
  (void)argc;
  struct record records[2];
  strcpy(records[OPAQUE(is_wrong(argv) ? 2 : 1)].name, OPAQUE("short"));
  return OPAQUE(records) == NULL;
}
