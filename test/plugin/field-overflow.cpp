// A write that leaves its member is stopped wherever it stands in the source, and however the
// program is built. Its twin, one byte shorter, runs.
// DEFINE: %{flags} = -std=c++20 -w -fplugin=%plugin
// DEFINE: %{build} = %clangxx %{flags} %s %runtime_a -o app
// DEFINE: %{check} = ./app right && env SECHEAP_OPTIONS=on_error=log PATH=/nonexistent \
// DEFINE:   %t/app wrong 2>&1 | FileCheck %s
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %{build} -O0 -g && %{check}
// RUN: %{build} -O2 -g -save-temps && %{check}
// RUN: %{build} -O2 -g -save-temps -fpass-plugin=%pass && %{check}
// RUN: %clangxx %{flags} -x c++-header %S/Inputs/record.h -o record.pch
// RUN: %{build} -g -include-pch record.pch && %{check}
// CHECK-COUNT-10: ERROR: SecHeap: field-overflow
// CHECK: ERROR: SecHeap: heap-use-after-free

// A header that was precompiled with the plugin holds nothing that needs it.
// RUN: %clangxx -std=c++20 -w -include-pch record.pch -S -emit-llvm %s -o - | \
// RUN:   not grep secheap_field

// Constant evaluation is as it was.
// RUN: %clangxx %{flags} -fplugin-arg-secheap-strict-fields -c %s -o strict.o
#include "Inputs/record.h"
#include "testing.h"

#define SET(record, text) strcpy((record)->name, text)

template <typename T> static void setInTemplate(T *record, const char *text) {
  strcpy(record->name, text);
}

struct Initialized : Record {
  explicit Initialized(const char *from) : text(from), first(strcpy(name, from)) {}
  const char *text;
  char *first;
  char *second = strcpy(name, text);
};

constexpr char copyAtCompileTime() {
  Record record{};
  __builtin_memcpy(record.name, "abc", 4);
  const int *number = new int(1);
  char result = record.name[*number];
  delete number;
  return result;
}
static_assert(copyAtCompileTime() == 'b');

int main(int /*argc*/, char **argv) {
  const char *text = OPAQUE(is_wrong(argv) ? "twelve bytes" : "eleven byte");
  auto *record = reinterpret_cast<Record *>(allocate(sizeof(Record)));
  SET(record, text);
  setInTemplate(record, text);
  setInHeader(record, text);
  Setter setter;
  Setter *volatile unknown = &setter;
  unknown->set(record, text);
  [=] { sprintf(record->name, "%s", text); }();
  [=](auto *any) { strcpy(any->name, text); }(record);
  strcpy(&record->name[OPAQUE(3)], text + 3);
  Initialized initialized(text);
  Record local;
  strcpy(local.name, text);
  REQUIRE(strcmp(OPAQUE(+local.name), initialized.second) == 0);

  // The block is checked as well.
  if (is_wrong(argv))
    free(OPAQUE(record));
  strcpy(record->name, text + 8);
  return OPAQUE(record) == nullptr;
}
