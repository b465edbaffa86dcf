// Under log_format=json the statistics are one line, and their numbers are numbers.
// RUN: %cc %s -o %t
// RUN: %preload SECHEAP_OPTIONS=stats=1:log_format=json:entropy_bits=5 %t 2> %t.log
// RUN: %python -m json.tool %t.log | FileCheck %s
// CHECK: "format": 1,
// CHECK: "stats": {
// CHECK: "backend": "local",
// CHECK: "live_bytes": 1{{[0-9][0-9][0-9][0-9][0-9][0-9][0-9]}},
// CHECK-NEXT: "large_blocks": 1,
// CHECK: "bits": 5,
// CHECK: "double-free": 0,
// CHECK: "entropy_bits": 5,
// CHECK: "check_calls": true,
// CHECK: "on_error": "abort",

#include "testing.h"

int main(void) { allocate(10000000); }
