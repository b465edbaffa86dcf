// Under dlmopen a copy has a heap, though it comes late, and serves each thread.
// RUN: %cc -DLIBRARY -fPIC -shared %s %runtime_so -Wl,-rpath,%prefix/lib -o %t.so
// RUN: %cc %s -o %t && env GLIBC_TUNABLES=glibc.rtld.optional_static_tls=0 %t %t.so

#include "testing.h"

#include <dlfcn.h>
#include <pthread.h>
#include <secheap.h>

#ifdef LIBRARY
void *work(void *unused) { // NOLINT(misc-use-internal-linkage)
  for (int round = 0; round < 1000; round++) {
    char *block = allocate(24);
    REQUIRE(secheap_range(block) == 24);
    free(block);
  }
  return NULL;
}
#else
int main(int argc, char **argv) {
  void *library = dlmopen(LM_ID_NEWLM, argv[1], RTLD_NOW);
  REQUIRE(library);
  void *(*work)(void *) = (void *(*)(void *))dlsym(library, "work");
  work(NULL);
  pthread_t thread;
  REQUIRE(pthread_create(&thread, NULL, work, NULL) == 0 && pthread_join(thread, NULL) == 0);
}
#endif
