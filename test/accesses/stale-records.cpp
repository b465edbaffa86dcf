// However a frame ends, its records are not held against what comes to its place.
//
// RUN: %clangxx -O1 -c %S/Inputs/unchecked.cpp -o %t.unchecked.o
// RUN: %cc_all -O2 -c %S/Inputs/elsewhere.c -o %t.elsewhere.o
// RUN: %cxx_all -O2 %s %t.unchecked.o %t.elsewhere.o -o %t && %t right
// RUN: %aborts %t wrong 2>&1 | FileCheck %s
// RUN: %cxx_calls -O0 %s %t.unchecked.o %t.elsewhere.o -o %t && %t right
// CHECK: 1 byte past the end of a stack object

#include "Inputs/elsewhere.h"
#include "testing.h"

#include <csetjmp>
#include <csignal>
#include <initializer_list>
#include <pthread.h>
#include <sys/mman.h>
#include <ucontext.h>

extern "C" void use_unrecorded_array();
extern "C" void jump(std::jmp_buf target);
extern "C" void throw_number();

namespace {

constexpr size_t kStackBytes = size_t{128} * KIB;

std::jmp_buf target;
ucontext_t home, coroutine;
char *shared;
char globalStack[kStackBytes];

__attribute__((noinline)) void descend(int depth, void (*atBottom)()) {
  char array[40], variable[OPAQUE(depth + 1)];
  fill_by_libc(array, sizeof array);
  fill_by_libc(variable, sizeof variable);
  depth == 0 ? atBottom() : descend(depth - 1, atBottom);
  store_at(array, 39);
}

void returnAndUse() {
  descend(20, [] {});
  use_unrecorded_array();
}

// The scheduler's frames lie below a stack that is an array of main's, and are in use.
__attribute__((noinline, disable_sanitizer_instrumentation)) void schedule() {
  char unrecorded[2048];
  shared = unrecorded;
  REQUIRE(swapcontext(&home, &coroutine) == 0);
}

void abandonCoroutineOn(char *stack) {
  REQUIRE(getcontext(&coroutine) == 0);
  coroutine.uc_stack = {stack, 0, kStackBytes};
  makecontext(
      &coroutine,
      [] {
        for (size_t at = 0; at < 2048; at++)
          store_at(shared + at, 0);
        returnAndUse();
        descend(20, [] { setcontext(&home); });
      },
      0);
  descend(20, [] {});
  schedule();
}

void reuse(char *memory) {
  for (size_t start = 16; start < kStackBytes; start += 16)
    load_at(memory + start, -1);
  for (size_t start = kStackBytes; start != 0; start -= 16)
    load_at(memory + start - 16, static_cast<ptrdiff_t>(kStackBytes - start + 15));
  fill_bytewise(memory, kStackBytes);
}

void handleOn(char *stack) {
  const stack_t alternate = {stack, 0, kStackBytes};
  struct sigaction action = {};
  action.sa_handler = [](int) {
    returnAndUse();
    descend(20, [] { jump(target); });
  };
  action.sa_flags = SA_ONSTACK | SA_NODEFER;
  REQUIRE(sigaltstack(&alternate, nullptr) == 0 && sigaction(SIGUSR1, &action, nullptr) == 0);
  if (setjmp(target) == 0) // NOLINT(*setjmp*, cert-*)
    raise(SIGUSR1);
}

void endThreadOn(char *stack) {
  pthread_attr_t attributes;
  pthread_t thread;
  REQUIRE(!pthread_attr_init(&attributes) &&
          !pthread_attr_setstack(&attributes, stack, kStackBytes));
  const auto run = [](void *) -> void * {
    descend(20, [] { pthread_exit(nullptr); });
    return nullptr;
  };
  REQUIRE(pthread_create(&thread, &attributes, run, nullptr) == 0 &&
          !pthread_join(thread, nullptr));
}

} // namespace

int main(int, char **argv) {
  returnAndUse();
  if (setjmp(target) == 0) // NOLINT(*setjmp*, cert-*)
    descend(20, [] { jump(target); });
  use_unrecorded_array();
  try {
    descend(20, throw_number);
  } catch (int) {
    use_unrecorded_array();
  }

  alignas(64) char ownStack[kStackBytes];
  void *mapped =
      mmap(nullptr, kStackBytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  for (char *stack :
       {+ownStack, +globalStack, allocate(kStackBytes), static_cast<char *>(mapped)}) {
    for (const auto leaveRecordsOn : {abandonCoroutineOn, handleOn, endThreadOn}) {
      leaveRecordsOn(stack);
      reuse(stack);
    }
  }

  char array[10];
  fill_by_libc(array, sizeof array + is_wrong(argv));
}
