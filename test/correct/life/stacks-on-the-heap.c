// Threads and coroutines may run on small heap blocks, which are ordinary blocks again afterwards.
// RUN: %each_way

#include "../Inputs/correct.h"

#include <limits.h>
#include <ucontext.h>

static ucontext_t home, coroutines[20];
static size_t finished;

static void take_turns(void) {
  char local[300], *copy = filled(sizeof local, (char)finished);
  memcpy(local, copy, OPAQUE(sizeof local));
  use_heap();
  ucontext_t *self = &coroutines[finished++];
  REQUIRE(swapcontext(self, &home) == 0 && memcmp(local, copy, OPAQUE(sizeof local)) == 0);
  free(copy);
  finished--;
}

static void run_coroutines(void) {
  char *stacks[COUNT_OF(coroutines)];
  for (size_t i = 0; i < COUNT_OF(stacks); i++) {
    REQUIRE(getcontext(&coroutines[i]) == 0);
    stacks[i] = allocate(16 * KIB);
    coroutines[i].uc_stack = (stack_t){.ss_sp = stacks[i], .ss_size = 16 * KIB};
    coroutines[i].uc_link = &home;
    makecontext(&coroutines[i], take_turns, 0);
    REQUIRE(swapcontext(&home, &coroutines[i]) == 0);
  }
  for (size_t i = 0; i < COUNT_OF(stacks); i++) {
    REQUIRE(swapcontext(&home, &coroutines[i]) == 0);
    free(stacks[i]);
  }
  REQUIRE(finished == 0);
}

int main(void) {
  run_coroutines();
  for (size_t size = PTHREAD_STACK_MIN + 16 * KIB; size < 2 * MIB; size *= 2) {
    char *stack = valloc(size);
    pthread_attr_t attributes;
    pthread_t thread;
    REQUIRE(pthread_attr_init(&attributes) == 0 &&
            !pthread_attr_setstack(&attributes, stack, size));
    REQUIRE(pthread_create(&thread, &attributes, use_heap_in_thread, NULL) == 0);
    join_thread(thread);
    memset(stack, 0x55, size); // The thread's TLS was here.
    use_heap();
    check_and_free(stack, 0x55, size);
  }
}
