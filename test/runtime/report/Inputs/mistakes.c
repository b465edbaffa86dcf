// Makes the mistakes that its arguments name, in order, and then says "went on".

#include "testing.h"

#include <errno.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/wait.h>

// NOLINTBEGIN(clang-analyzer-*, bugprone-*, cert-*): deliberate mistakes
#ifdef DEFAULTS
const char *__secheap_default_options(void) { return DEFAULTS; }
#endif

enum { kLarge = 1 << 20, kThreads = 4 };
static pthread_barrier_t barrier;
static sigjmp_buf recovery;

__attribute__((noinline)) void overread(void) {
  char copy[16];
  char *block = allocate(13);
  errno = EDOM;
  memcpy(copy, block, OPAQUE(14));
  if (errno != EDOM)
    _exit(3);
  free(block);
}

__attribute__((noinline)) void free_twice(void) {
  char *block = allocate(24);
  free(OPAQUE(block));
  free(block);
}

static void *overread_together(void *unused) {
  pthread_barrier_wait(&barrier);
  overread();
  return unused;
}

static void in_threads(int forks) {
  pthread_t threads[kThreads];
  pthread_barrier_init(&barrier, NULL, kThreads + 1);
  for (int i = 0; i < kThreads; i++)
    pthread_create(&threads[i], NULL, overread_together, NULL);
  pthread_barrier_wait(&barrier);
  for (int i = 0; i < forks; i++) {
    usleep(2000);
    if (fork() == 0) {
      free_twice();
      _exit(0);
    }
  }
  while (wait(NULL) > 0) {
  }
  for (int i = 0; i < kThreads; i++)
    pthread_join(threads[i], NULL);
}

static void overread_in_handler(int number) { overread(); }
static void recover(int number) { siglongjmp(recovery, 1); }

static void on_small_stack(void) {
  const size_t page = getpagesize();
  const size_t size = 16384;
  char *memory =
      mmap(NULL, page + size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  mprotect(memory, page, PROT_NONE);
  sigaltstack(&(stack_t){.ss_sp = memory + page, .ss_size = size}, NULL);
  struct sigaction action = {.sa_handler = overread_in_handler, .sa_flags = SA_ONSTACK};
  sigaction(SIGUSR1, &action, NULL);
  raise(SIGUSR1);
}

static void run(const char *name) {
  char copy[16];
#define ON(wanted) if (strcmp(name, wanted) == 0)
  ON("overread") overread();
  ON("double") free_twice();
  ON("hot") for (int i = 0; i < 20000; i++) overread();
  ON("threads") in_threads(0);
  ON("forks") in_threads(3);
  ON("handler") on_small_stack();
  ON("chdir") chdir("/");
  ON("vanish") REQUIRE(unlink(program_invocation_name) == 0);
  ON("underread") {
    char *block = allocate(100);
    while ((uintptr_t)block % 4096 == 0) // Not the first of its slab.
      block = allocate(100);
    memcpy(copy, block - 2, OPAQUE(8));
  }
  ON("freed") {
    char *block = allocate(100);
    free(OPAQUE(block));
    memcpy(copy, block + 5, OPAQUE(8));
  }
  ON("recover") {
    signal(SIGABRT, recover);
    if (sigsetjmp(recovery, 1) == 0)
      free_twice();
  }
  ON("broken-pipe") {
    int ends[2];
    pipe(ends);
    close(ends[0]);
    dup2(ends[1], STDERR_FILENO);
  }
  ON("descriptors") printf("next descriptor %d\n", dup(0));
  ON("handlers") puts(signal(SIGSEGV, SIG_DFL) == SIG_DFL ? "no handler" : "a handler");
  ON("guard") for (volatile char *at = allocate(kLarge);; at++) *at = 1;
  ON("freed-large") {
    volatile char *block = allocate(kLarge);
    free(OPAQUE((char *)block));
    copy[0] = block[100];
  }
  ON("null") * OPAQUE((volatile char *)NULL) = 1;
  ON("sent") raise(SIGSEGV);
  ON("protected") {
    volatile char *block = valloc(getpagesize());
    mprotect((char *)block, getpagesize(), PROT_NONE);
    *block = 1;
  }
}

int main(int argc, char **argv) {
  for (int i = 1; i < argc; i++)
    run(argv[i]);
  puts("went on");
}
// NOLINTEND(clang-analyzer-*, bugprone-*, cert-*)
