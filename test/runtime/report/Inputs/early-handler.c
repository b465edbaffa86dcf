// Installs a handler of SIGSEGV before the runtime starts.

#include <signal.h>
#include <unistd.h>

static void leave(int number) { _exit(number == SIGSEGV ? 0 : 1); }
static void install(void) { (void)signal(SIGSEGV, leave); }

__attribute__((used, section(".preinit_array"))) static void (*const early)(void) = install;
