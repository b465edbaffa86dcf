// Freeing a block by the wrong family touches no wrong byte, so by default it is let through.
// RUN: %cxx -fsized-deallocation %s -o %t && %preload %t 2>&1 | count 0

#include "testing.h"

#include <new>

int main() {
  free(OPAQUE(new char[10]));
  delete OPAQUE(new char[10]);
  delete[] allocate(10);
  operator delete(OPAQUE(new char), 5000);
}
