// A report opens and closes as the sanitizers' do, on standard error, without the block's contents.
// RUN: %cc %s -o %t
// RUN: %aborts %preload %t > %t.out 2> %t.err
// RUN: cat %t.out %t.err | FileCheck %s --implicit-check-not=password

// CHECK: process [[PID:[0-9]+]], block [[BLOCK:0x[0-9a-f]+]]
// CHECK-NEXT: {{^}}==[[PID]]==Ending the process at form.c.tmp+0x{{[0-9a-f]+}} libc.so.6+0x
// CHECK-NEXT: {{^}}==[[PID]]==ERROR: SecHeap: heap-buffer-overflow in strcpy{{$}}
// CHECK-NEXT: {{^}}WRITE of 14 bytes at [[BLOCK]]: 1 byte past the end of a 13-byte block{{$}}
// CHECK: {{^}}SUMMARY: SecHeap: heap-buffer-overflow

// RUN: not grep SecHeap %t.out

#include "testing.h"

int main(void) {
  char *block = strcpy(allocate(13), "old password");
  printf("process %d, block %p\n", getpid(), (void *)block);
  fflush(stdout);
  strcpy(block, "long password");
}
