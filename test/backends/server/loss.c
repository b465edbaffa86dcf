// A server that dies or cannot start stops the program, unless on_error=log lets it go on.
//
// RUN: %cc %s -o %t && %served %t right
// RUN: %aborts %served %t wrong 2>&1 | FileCheck %s --check-prefix=DIED
// RUN: %served:on_error=log:stats=1 %t wrong 2>&1 | FileCheck %s --check-prefixes=DIED,LOCAL
// DIED: ERROR: SecHeap: metadata-corruption in malloc
// DIED-NEXT: the heap server has died
//
// RUN: %cc %S/Inputs/without.c -o %t.without
// RUN: %aborts %t.without memfd_create %served %t 2>&1 | FileCheck %s --check-prefix=NONE
// RUN: %t.without memfd_create %served:on_error=log:stats=1 /bin/true 2>&1 \
// RUN:   | FileCheck %s --check-prefix=LOCAL
// RUN: prlimit --fsize=0:unlimited --nofile=4:100 %served /bin/true
// NONE: backend=server: cannot start the heap server: memfd_create: {{.*}}on_error=log would go on
// RUN: %aborts %t.without '!flock' %served %t 2>&1 | FileCheck %s --check-prefix=KILLED
// KILLED: backend=server: cannot start the heap server: its go-between
// LOCAL: going on as backend=local
// LOCAL: backend: local

#include "Inputs/servers.h"

enum { KEPT = 5000, SIZE = 40 };

int main(int argc, char **argv) {
  static char *kept[KEPT];
  for (int i = 0; i < KEPT; i++)
    kept[i] = memset(allocate(SIZE), (char)i, SIZE);
  const pid_t server = server_of(getpid());
  if (is_wrong(argv)) {
    kill(server, SIGKILL);
    require_end_of(server);
  }
  for (int i = 0; i < 4 * KEPT; i++)
    free(memset(allocate(SIZE), 'x', SIZE));
  for (int i = 0; i < KEPT; i++) {
    REQUIRE(all_bytes_are(kept[i], (char)i, SIZE));
    free(kept[i]);
  }
}
