// An access is held to the stack or global object that the compiler sees it derive from.
//
// DEFINE: %{check} = %t right \
// DEFINE:   && %aborts %t wrong array 2>&1 | FileCheck %s -DKIND=stack -DWHERE='past the end' \
// DEFINE:   && %aborts %t wrong before 2>&1 | FileCheck %s -DKIND=stack -DWHERE='before the start' \
// DEFINE:   && %aborts %t wrong variable 2>&1 | FileCheck %s -DKIND=stack -DWHERE='past the end' \
// DEFINE:   && %aborts %t wrong loop 2>&1 | FileCheck %s -DKIND=stack -DWHERE='past the end' \
// DEFINE:   && %aborts %t wrong global 2>&1 | FileCheck %s -DKIND=global -DWHERE='past the end' \
// DEFINE:   && %aborts %t wrong thread 2>&1 | FileCheck %s -DKIND=global -DWHERE='past the end'
// RUN: %cc_writes -O0 %s -o %t && %{check}
// RUN: %cc_all -O2 %s -o %t && %{check}
//
// CHECK: ERROR: SecHeap: [[KIND]]-buffer-overflow in a store
// CHECK-NEXT: WRITE of 4 bytes at 0x{{[0-9a-f]+}}: 4 bytes [[WHERE]] of a [[KIND]] object
// CHECK-NEXT: in main

#include "testing.h"

static volatile int global[10];
static _Thread_local volatile int own[10];

int main(int argc, char **argv) {
  const int count = OPAQUE(10);
  volatile int array[10], variable[count];
  int looped[100];
  array[count - 1 + is_wrong_in(argv, "array")] = 1;
  array[OPAQUE(-is_wrong_in(argv, "before"))] = 1;
  variable[OPAQUE(9 + is_wrong_in(argv, "variable"))] = 1;
  global[count - 1 + is_wrong_in(argv, "global")] = 1;
  own[count - 1 + is_wrong_in(argv, "thread")] = 1;
  for (int i = 0, end = OPAQUE(100 + is_wrong_in(argv, "loop")); i < end; i++)
    ((volatile int *)looped)[i] = i;
}
