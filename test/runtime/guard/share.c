// guard_percent sets the share of guards among the slabs' pages, and stats=1 tells it.
// The arguments are the heap's MiB, and the least and the most percent in each quarter of it.
//
// RUN: %cc -O1 %s -o %t
// RUN: %preload SECHEAP_OPTIONS=guard_percent=0 %t 16 0 0
// RUN: %preload SECHEAP_OPTIONS=stats=1 %t 256 9 11 2>&1 | FileCheck %s
// RUN: %preload SECHEAP_OPTIONS=stats=1:guard_method=mprotect %t 256 9 11 2>&1 | FileCheck %s
// RUN: %preload SECHEAP_OPTIONS=guard_percent=40 %t 32 36 44
// RUN: %preload SECHEAP_OPTIONS=guard_percent=40:guard_method=mprotect %t 32 36 44

// CHECK: guard share: {{9|10}}.{{[0-9]}}% of {{[0-9]+}} slab pages

#include "Inputs/share.h"

int main(int argc, char **argv) {
  double shares[QUARTERS];
  measure_shares(to_size(argv[1]), shares);
  for (size_t quarter = 0; quarter < QUARTERS; quarter++)
    REQUIRE(shares[quarter] >= to_size(argv[2]) && shares[quarter] <= to_size(argv[3]));
}
