// Calls one function of each library that glibc has merged into libc since 2.34.
#include "testing.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <netdb.h>
#include <pthread.h>
#include <pty.h>
#include <resolv.h>
#include <sys/mman.h>

// Without its terminator if it is to be wrong.
static char *text(const char *letters, bool wrong) {
  const size_t bytes = strlen(letters) + !wrong;
  return memcpy(allocate(bytes), letters, bytes);
}

static void *churn(void *unused) {
  for (int count = 0; count < 1000; count++)
    free(allocate(16 + count % 512));
  return unused;
}

// Threads that did not give back their caches, or that took no locks, would show here.
static void start_threads(void) {
  size_t early = 0;
  for (int round = 0; round < 100; round++) {
    pthread_t threads[4];
    for (size_t i = 0; i < COUNT_OF(threads); i++)
      REQUIRE(pthread_create(&threads[i], NULL, churn, NULL) == 0);
    for (size_t i = 0; i < COUNT_OF(threads); i++)
      REQUIRE(pthread_join(threads[i], NULL) == 0);
    early = round == 20 ? count_mappings() : early;
  }
  REQUIRE(count_mappings() < early + 200);
}

// NOLINTBEGIN(clang-analyzer-unix.Malloc, misc-use-internal-linkage)
void make_calls(char **argv) {
  int other = -1;
  struct gaicb *request = (struct gaicb *)allocate(is_wrong_in(argv, "gai_error") ? 8 : 64);
  store_bytes(request, 0, 8);
  pthread_getname_np(pthread_self(), allocate(is_wrong_in(argv, "pthread_getname_np") ? 1 : 16),
                     16);
  REQUIRE(write(open("/dev/null", O_WRONLY), text("abc", is_wrong_in(argv, "write")), 4) == 4);
  REQUIRE(!dlsym(RTLD_DEFAULT, text("missing", is_wrong_in(argv, "dlsym"))));
  REQUIRE(shm_unlink(text("/secheap-missing", is_wrong_in(argv, "shm_unlink"))) != 0);
  openpty((int *)allocate(is_wrong_in(argv, "openpty") ? 1 : 4), &other, NULL, NULL, NULL);
  REQUIRE(res_hnok(text("name", is_wrong_in(argv, "res_hnok"))));
  gai_error(request);
  start_threads();
}
// NOLINTEND(clang-analyzer-unix.Malloc, misc-use-internal-linkage)

#ifdef PROGRAM
int main(int argc, char **argv) { make_calls(argv); }
#endif
