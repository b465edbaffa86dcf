// A fork handler or a signal handler may itself fork.
// RUN: %each_way

#include "../Inputs/correct.h"

#include <signal.h>

static void fork_once_more(void) {
  static bool nested;
  if (nested)
    return;
  nested = true;
  in_child(use_heap);
  nested = false;
}

static void register_handlers(void) {
  REQUIRE(pthread_atfork(fork_once_more, fork_once_more, fork_once_more) == 0);
}
__attribute__((section(".preinit_array"),
               used)) static void (*const hook)(void) = register_handlers;

static void on_signal(int signal_number) { in_child(use_heap); }

int main(void) {
  use_heap();
  in_child(use_heap);
  signal(SIGUSR1, on_signal);
  REQUIRE(raise(SIGUSR1) == 0);
  use_heap();
}
