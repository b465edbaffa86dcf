// Code that has only a pointer is held to the stack or global object, of whatever size.
//
// DEFINE: %{past} = 2>&1 | FileCheck %s -DWHERE='1 byte past the end'
// DEFINE: %{before} = 2>&1 | FileCheck %s -DWHERE='before the start'
// DEFINE: %{calls} = %t right \
// DEFINE:   && %aborts %t wrong array libc %{past} -DKIND=stack \
// DEFINE:   && %aborts %t wrong member libc %{past} -DKIND=stack \
// DEFINE:   && %aborts %t wrong scalar libc %{past} -DKIND=stack \
// DEFINE:   && %aborts %t wrong variable libc %{past} -DKIND=stack \
// DEFINE:   && %aborts %t wrong alloca libc %{past} -DKIND=stack \
// DEFINE:   && %aborts %t wrong huge libc %{past} -DKIND=stack \
// DEFINE:   && %aborts %t wrong thread libc %{past} -DKIND=stack \
// DEFINE:   && %aborts %t wrong array below %{before} -DKIND=stack \
// DEFINE:   && %aborts %t wrong global below %{before} -DKIND=global \
// DEFINE:   && %aborts %t wrong global libc %{past} -DKIND=global \
// DEFINE:   && %aborts %t wrong exported libc %{past} -DKIND=global
// DEFINE: %{all} = %{calls} \
// DEFINE:   && %aborts %t wrong array store %{past} -DKIND=stack \
// DEFINE:   && %aborts %t wrong array load %{past} -DKIND=stack \
// DEFINE:   && %aborts %t wrong array walk %{past} -DKIND=stack \
// DEFINE:   && %aborts %t wrong scalar store %{past} -DKIND=stack \
// DEFINE:   && %aborts %t wrong array under %{before} -DKIND=stack \
// DEFINE:   && %aborts %t wrong global under %{before} -DKIND=global \
// DEFINE:   && %aborts %t wrong exported walk %{past} -DKIND=global
// RUN: %cc_calls -O2 %s %S/Inputs/elsewhere.c -o %t && %{calls}
// RUN: %cc_calls -O2 -static -fno-asynchronous-unwind-tables -fno-unwind-tables \
// RUN:   %s %S/Inputs/elsewhere.c -o %t && %{calls}
// RUN: %cc_all -O0 %s %S/Inputs/elsewhere.c -o %t && %{all}
// RUN: %cc_all -O2 %huge %s %S/Inputs/elsewhere.c -o %t && %{all}
// RUN: %cc_all -O2 -shared-libsan %s %S/Inputs/elsewhere.c -o %t && %{all}
// RUN: env SECHEAP_OPTIONS=profile=strict %t right
// RUN: %aborts env SECHEAP_OPTIONS=backend=shadow %t wrong array libc %{past} -DKIND=stack
//
// CHECK: ERROR: SecHeap: [[KIND]]-buffer-overflow
// CHECK-NEXT: [[WHERE]] of a [[KIND]] object

#include "Inputs/elsewhere.h"
#include "testing.h"

#include <alloca.h>
#include <pthread.h>

static char global[48];
char exported[300 * KIB + 3];

static void use(char **argv, const char *name, char *object, size_t size) {
  const char *way = is_wrong_in(argv, name) ? argv[3] : "";
  const ptrdiff_t last = (ptrdiff_t)size - 1;
  fill_by_libc(object + size / 2, size - size / 2 + !strcmp(way, "libc"));
  fill_by_libc(object - (strcmp(way, "below") ? 0 : 8), 1);
  store_at(object, last + !strcmp(way, "store"));
  load_at(object, last + !strcmp(way, "load"));
  fill_bytewise(object, size + !strcmp(way, "walk"));
  store_at(object, -!strcmp(way, "under"));
  store_at(object + size, -(ptrdiff_t)size);
}

static void *use_in_thread(void *argv) {
  char array[17];
  use(argv, "thread", array, sizeof array);
  return NULL;
}

int main(int argc, char **argv) {
  char array[32], huge[200 * KIB + 1], variable[OPAQUE(24)];
  struct {
    int length;
    char text[12];
  } record;
  int scalar;
  use(argv, "array", array, sizeof array);
  use(argv, "huge", huge, sizeof huge);
  use(argv, "member", record.text, sizeof record.text);
  use(argv, "scalar", (char *)&scalar, sizeof scalar);
  use(argv, "variable", variable, sizeof variable);
  for (size_t size = 1; size < 50; size++)
    use(argv, "alloca", alloca(size), size);
  use(argv, "global", global, sizeof global);
  use(argv, "exported", exported, sizeof exported);
  pthread_t thread;
  REQUIRE(pthread_create(&thread, NULL, use_in_thread, (void *)argv) == 0);
  REQUIRE(pthread_join(thread, NULL) == 0);
}
