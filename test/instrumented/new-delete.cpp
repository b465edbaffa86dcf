// Rewritten `new` still throws, and a second `delete` is reported with its place.
// RUN: %secheap_cxx -fsanitize=secheap -g -O0 %s -o %t && %t && %aborts %t twice 2>&1 | FileCheck %s
// RUN: %secheap_cxx -fsanitize=secheap -g -O2 %s -o %t && %t && %aborts %t twice 2>&1 | FileCheck %s
#include <cstdint>
#include <new>

namespace {
char *volatile block;
volatile std::size_t huge = PTRDIFF_MAX;
} // namespace

int main(int argc, char ** /*argv*/) {
  try {
    block = new char[huge];
    return 1;
  } catch (const std::bad_alloc &) {
    block = new char[5];
  }
  delete[] block;
  // CHECK: SUMMARY: SecHeap: double-free {{.*}}new-delete.cpp:[[#@LINE+2]] in main
  if (argc > 1)
    delete[] block;
}
