// clang's own tokens isolate types, with the runtime alone.
// REQUIRES: clang-22
// RUN: %clangxx -O1 -fsanitize=alloc-token %s -o %t %runtime_a && %t

#include "testing.h"

struct Node {
  Node *next;
};
struct Number {
  long value;
};

int main() {
  for (int i = 0; i < 100; i++) {
    const auto node = reinterpret_cast<uintptr_t>(OPAQUE(new Node));
    const auto number = reinterpret_cast<uintptr_t>(OPAQUE(new Number));
    REQUIRE(node >> 16 != number >> 16);
  }
}
