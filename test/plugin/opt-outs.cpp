// Each function overflows a block by one byte. Only those that did not opt out are stopped.
// RUN: %secheap_cxx -fsanitize=secheap -Werror -std=c++17 -O2 -U_FORTIFY_SOURCE %s -o %t
// RUN: %t
// RUN: env PATH=/nonexistent %aborts %t checked 2>&1 | FileCheck %s
// RUN: %clangxx -fplugin=%plugin -Werror -std=c++17 -O0 %s %runtime_so -Wl,-rpath,%prefix/lib -o %t
// RUN: %t
// RUN: env PATH=/nonexistent %aborts %t checked 2>&1 | FileCheck %s
// CHECK: heap-buffer-overflow in strcpy
// NOLINTBEGIN
#include <stdlib.h>
#include <string.h>

#define UNCHECKED __attribute__((no_sanitize("secheap")))
#define WITHOUT(...) __attribute__((__no_sanitize__(__VA_ARGS__)))

static const char *volatile text = "0123456789";
static char *volatile block;

UNCHECKED static void plain() { strcpy(block, text); }
WITHOUT("null", "secheap") static void listed() { strcpy(block, text); }
[[clang::no_sanitize("secheap")]] void declared();
void declared() { strcpy(block, text); }
__attribute__((disable_sanitizer_instrumentation)) static void disabled() {
  [] { strcpy(block, text); }();
}
template <class T> UNCHECKED void generic(T *to) { strcpy(to, text); }
UNCHECKED static void withLambdas() {
  [] { strcpy(block, text); }();
  [](auto *to) { strcpy(to, text); }(block);
  void (*volatile pointer)() = [] { strcpy(block, text); };
  pointer();
}
static auto global = []() UNCHECKED { strcpy(block, text); };

namespace inner {
inline void usedFirst();
void user() { usedFirst(); }
UNCHECKED inline void usedFirst() { strcpy(block, text); }
UNCHECKED void late() { strcpy(block, text); }
template <class T> struct Box {
  UNCHECKED Box() { strcpy(block, text); }
  UNCHECKED virtual ~Box() { strcpy(block, text); }
  UNCHECKED void method() { strcpy(block, text); }
};
} // namespace inner

int main(int argc, char **) {
  block = static_cast<char *>(malloc(10));
  plain();
  listed();
  declared();
  disabled();
  generic(block);
  withLambdas();
  global();
  inner::user();
  inner::late();
  inner::Box<int>().method();
  if (argc > 1)
    strcpy(block, text);
}
// NOLINTEND
