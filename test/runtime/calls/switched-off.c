// check_calls=0 lets the call through, and leaves the overflow to the canary.
// RUN: %cc %s -o %t
// RUN: %aborts %preload SECHEAP_OPTIONS=check_calls=0 %t 2>&1 | FileCheck %s -DCALL=free
// RUN: %aborts %preload SECHEAP_OPTIONS=check_calls=1 %t 2>&1 | FileCheck %s -DCALL=memset

// CHECK: ERROR: SecHeap: heap-buffer-overflow in [[CALL]]

#include "testing.h"

int main(void) { free(memset(allocate(13), 0, 14)); }
