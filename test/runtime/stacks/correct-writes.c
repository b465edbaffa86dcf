// check_stack lets every object on a stack be filled to its end.
// RUN: %cc -O2 %s -o %t && %preload SECHEAP_OPTIONS=check_stack=1 %t
// RUN: %cc -O0 %s -o %t && %preload SECHEAP_OPTIONS=check_stack=1:track_origins=1 %t
// RUN: %gcc -O2 -fno-builtin -pthread -I%source_dir/test/support %s -o %t
// RUN: %preload SECHEAP_OPTIONS=check_stack=1:track_origins=1 %t

#include "testing.h"

#include <alloca.h>
#include <pthread.h>
#include <signal.h>
#include <stdarg.h>
#include <ucontext.h>

#define APART __attribute__((noinline))

enum { STACK = 64 * KIB };
typedef struct {
  char bytes[200];
} Big;

static __thread char per_thread[4096];
static char *volatile neighbour;

APART static void rewrite(void *start, size_t size) {
  char *copy = allocate(size);
  memcpy(copy, start, size);
  memcpy(OPAQUE(start), copy, size);
  free(copy);
}

APART static void by_value(long a, long b, long c, long d, long e, long f, long g, Big big) {
  rewrite(&a, sizeof a);
  rewrite(&g, sizeof g);
  rewrite(&big, sizeof big);
}

APART static void variadic(int count, ...) {
  va_list list;
  va_start(list, count);
  rewrite(&list, sizeof list);
#if defined(__x86_64__)
  rewrite(((void **)list)[2], 48); // The register save area.
#endif
  va_end(list);
}

APART static void frames(size_t size) {
  _Alignas(128) char aligned[128];
  char variable[size];
  rewrite(alloca(size), size);
  rewrite(variable, size);
  rewrite(aligned, sizeof aligned);
  rewrite(per_thread, sizeof per_thread);
  rewrite(neighbour, STACK);
  by_value(1, 2, 3, 4, 5, 6, 7, (Big){{0}});
  variadic(2, 1, 2.0);
}

static void all_frames(void) {
  for (size_t size = 1; size < 100; size += 7)
    frames(size);
}

static void handle(int number, siginfo_t *info, void *context) {
  rewrite(info, sizeof *info);
  rewrite(&((ucontext_t *)context)->uc_mcontext, sizeof(mcontext_t));
  all_frames();
}

static void run_on(char *stack) {
  ucontext_t outer, inner;
  getcontext(&inner);
  inner.uc_stack = (stack_t){.ss_sp = stack, .ss_size = STACK};
  inner.uc_link = &outer;
  makecontext(&inner, all_frames, 0);
  REQUIRE(swapcontext(&outer, &inner) == 0);
  REQUIRE(sigaltstack(&inner.uc_stack, NULL) == 0);
  raise(SIGUSR1);
  REQUIRE(sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL) == 0);
}

static void *everywhere(void *unused) {
  char stacks[2][STACK];
  neighbour = stacks[1];
  all_frames();
  raise(SIGUSR1);
  run_on(stacks[0]);
  run_on(allocate(STACK));
  neighbour = NULL;
  return NULL;
}

int main(int argc, char **argv) {
  struct sigaction action = {.sa_sigaction = handle, .sa_flags = SA_SIGINFO | SA_ONSTACK};
  sigaction(SIGUSR1, &action, NULL);
  rewrite(argv, (argc + 1) * sizeof *argv);
  rewrite(argv[0], strlen(argv[0]) + 1);
  everywhere(NULL);
  pthread_t thread;
  REQUIRE(pthread_create(&thread, NULL, everywhere, NULL) == 0);
  return pthread_join(thread, NULL);
}
