// RUN: %clang -fpass-plugin=%pass -O2 -U_FORTIFY_SOURCE -Rpass=secheap -Rpass-missed=secheap \
// RUN:   -Xclang -verify -Xclang -stats-file=%t.json -c %s -o %t.o
// RUN: FileCheck %s < %t.json
// CHECK: "secheap.NumAllocationCalls": 1
// CHECK: "secheap.NumChecked": 1
// CHECK: "secheap.NumProvenSafe": 1
// CHECK: "secheap.NumUnchecked": 1
#include <stdlib.h>
#include <string.h>

static char table[100];

char *everyKind(char *out, const char *in, void *old) {
  strcpy(out, in);                // expected-remark {{strcpy checked}}
  memset(table, 1, sizeof table); // expected-remark {{memset proven safe}}
  memcpy(out, in, 24);            // expected-remark {{memcpy left unchecked: it is small}}
  free(old);                      // expected-remark {{free sent to the runtime}}
  return table;
}
