// After the handlers, fork takes the lock of their list, and in newer glibc that of popen's. Other
// threads allocate under both.
// RUN: %each_way_in_sandbox
// RUN: %cc -static %s %runtime_a -o %t.static && %t.static

#include "../Inputs/correct.h"

#include <stdatomic.h>

static atomic_bool is_done;

static void *run_commands(void *unused) {
  while (!is_done)
    pclose(popen(":", "r")); // NOLINT(*-command-processor, cert-env33-c)
  return NULL;
}

// The list grows by realloc now and then.
static void *register_handlers(void *unused) {
  for (int i = 0; i < 20000 && !is_done; i++) {
    REQUIRE(pthread_atfork(NULL, NULL, NULL) == 0);
    sched_yield();
  }
  return NULL;
}

int main(void) {
  alarm(100); // Ends a deadlock.
  unsetenv("LD_PRELOAD");
  // popen allocates once it has more than eight others to close.
  for (int i = 0; i < 9; i++)
    REQUIRE(popen(":", "r")); // NOLINT(*-command-processor, cert-env33-c)
  const pthread_t threads[] = {start_thread(run_commands, NULL),
                               start_thread(register_handlers, NULL)};
  for (int i = 0; i < (is_emulated() ? 10 : 150); i++) {
    const pid_t child = fork();
    if (child == 0)
      _exit(0);
    require_success(child);
  }
  is_done = true;
  join_thread(threads[0]);
  join_thread(threads[1]);
}
