// A reference to a freed block is stopped before it goes to a library that has no checks.
//
// RUN: %cxx_all -O0 %s -o %t && %t right
// RUN: %aborts %t wrong 2>&1 | FileCheck %s
// CHECK: ERROR: SecHeap: heap-use-after-free in a call

#include "testing.h"

#include <sstream>
#include <string>
#include <vector>

int main(int, char **argv) {
  std::ostringstream out;
  std::vector<std::string> names{"north", "south"};
  const std::string &second = names[1];
  if (is_wrong(argv))
    names.reserve(100);
  out << second;
}
