// RUN: %cxx -fsized-deallocation %s -o %t
// DEFINE: %{strict} = %preload SECHEAP_OPTIONS=check_mismatch=1 %t
// RUN: %{strict} right 100 malloc free && %{strict} right 100 new delete
// RUN: %{strict} right 100 array array && %{strict} right 300000 aligned aligned
// RUN: %{strict} right 100 new sized && %{strict} right 100 malloc free_sized
// RUN: %{strict} right 100 nothrow array && %{strict} right 100 malloc realloc

// RUN: %aborts %{strict} right 100 new free 2>&1 | FileCheck %s -DIN=free -DFROM='operator new'
// RUN: %aborts %{strict} right 100 new realloc 2>&1 | FileCheck %s -DIN=realloc -DFROM='operator new'
// RUN: %aborts %{strict} right 100 malloc delete 2>&1 | FileCheck %s -DIN='operator delete' -DFROM=malloc
// RUN: %aborts %{strict} right 100 new array 2>&1 | FileCheck %s -DIN='operator delete[]' -DFROM='operator new'
// RUN: %aborts %{strict} right 300000 nothrow delete 2>&1 | FileCheck %s -DIN='operator delete' -DFROM='operator new[]'
// RUN: %aborts %{strict} right 100 aligned free 2>&1 | FileCheck %s -DIN=free -DFROM='operator new'
// CHECK: ERROR: SecHeap: alloc-dealloc-mismatch in [[IN]]
// CHECK-NEXT: -byte block that came from [[FROM]]

// RUN: %aborts %{strict} wrong 100 new sized 2>&1 | FileCheck %s --check-prefix=SIZE
// RUN: %aborts %{strict} wrong 100 malloc free_sized 2>&1 | FileCheck %s --check-prefix=SIZE
// SIZE: ERROR: SecHeap: alloc-dealloc-mismatch
// SIZE-NEXT: a 100-byte block, freed as one of 99 bytes

#include "testing.h"

#include <new>
#include <string_view>

// NOLINTNEXTLINE(readability-redundant-declaration): only newer glibc declares it.
extern "C" __attribute__((weak)) void free_sized(void *, size_t) noexcept;

static void *make(std::string_view how, size_t size) {
  if (how == "new")
    return operator new(size);
  if (how == "array")
    return operator new[](size);
  if (how == "nothrow")
    return operator new[](size, std::nothrow);
  return how == "aligned" ? operator new(size, std::align_val_t(64)) : malloc(size);
}

int main(int argc, char **argv) {
  const size_t size = to_size(argv[2]);
  void *block = OPAQUE(static_cast<char *>(make(argv[3], size)));
  const std::string_view how = argv[4];
  if (how == "delete")
    operator delete(block);
  else if (how == "array")
    operator delete[](block);
  else if (how == "aligned")
    operator delete(block, std::align_val_t(64));
  else if (how == "sized")
    operator delete(block, size - is_wrong(argv));
  else if (how == "free_sized")
    free_sized(block, size - is_wrong(argv));
  else
    free(how == "realloc" ? realloc(block, size + 1) : block);
}
