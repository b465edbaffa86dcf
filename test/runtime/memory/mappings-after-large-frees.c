// The cost of fork grows with the mappings and the page tables, so freed large blocks leave few.
// RUN: %cc %s -o %t && %preload %t

#include "blocks.h"
#include "footprint.h"

int main(void) {
  use_heap();
  const size_t mappings = count_mappings();
  void *head = NULL;
  for (int count = 0; count < 4000; count++)
    head = chain(head, allocate(MIB));
  free_chain(head);
  REQUIRE_AT_MOST(count_mappings(), mappings + 100);
  REQUIRE_AT_MOST(proc_number("/proc/self/status", "VmPTE:") * KIB / page_size(), 256);
}
