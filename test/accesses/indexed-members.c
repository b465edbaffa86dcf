// With strict fields, indexing is held to its array member.
//
// DEFINE: %{check} = %t right \
// DEFINE:   && %aborts %t wrong store 2>&1 | FileCheck %s -DWHERE='past the end' \
// DEFINE:   && %aborts %t wrong load 2>&1 | FileCheck %s -DWHERE='before the start' \
// DEFINE:   && %aborts %t wrong last 2>&1 | FileCheck %s -DWHERE='before the start' \
// DEFINE:   && %aborts %t wrong element 2>&1 | FileCheck %s -DWHERE='past the end' \
// DEFINE:   && env SECHEAP_OPTIONS=check_fields=0 %t wrong store
// RUN: %cc_all -O0 -fsanitize-secheap-strict-fields %s -o %t && %{check}
// RUN: %cc_all -O2 -fsanitize-secheap-strict-fields %s -o %t && %{check}
// RUN: %cc_all -O2 %s -o %t && %t wrong store
//
// CHECK: ERROR: SecHeap: field-overflow
// CHECK-NEXT: [[WHERE]] of an array member

#include "testing.h"

struct user {
  int id;
  char name[12];
  struct {
    short count;
  } items[2];
  union {
    char small[2];
    char large[8];
  };
  char rest[1];
};

static const struct user kRoot = {.name = "root"};

int main(int argc, char **argv) {
  static const char *const kSuffix = &kRoot.name[2];
  struct user *user = OPAQUE((struct user *)calloc(1, sizeof *user + 20));
  user->name[11 + is_wrong_in(argv, "store")] = *kSuffix;
  OPAQUE((unsigned char)*(user->name - is_wrong_in(argv, "load")));
  user->items[1 + is_wrong_in(argv, "element")].count++;
  user->small[OPAQUE(7)] = user->rest[OPAQUE(20)];
  user->rest[-is_wrong_in(argv, "last")] = 1;
  OPAQUE(&user->name[OPAQUE(12)]);
  free(OPAQUE(user));
}
