// A host that has used up glibc's spare static TLS can still open a library with the runtime.
// RUN: rm -rf %t && mkdir %t && cd %t && %cc -DFILLER -fPIC -shared %s -o filler.so
// RUN: seq 200 | xargs -I{} cp filler.so filler{}.so
// RUN: %cc %s -o host && ./host %runtime_so

#include "testing.h"

#include <dlfcn.h>

#ifdef FILLER
static __thread char state[16] __attribute__((tls_model("initial-exec")));
char *get_state(void) { return state; } // NOLINT(misc-use-internal-linkage)
#else
int main(int argc, char **argv) {
  char name[32];
  int fillers = 0;
  do
    snprintf(name, sizeof name, "./filler%d.so", ++fillers);
  while (dlopen(name, RTLD_NOW));
  REQUIRE(strstr(dlerror(), "static TLS"));

  void *runtime = dlopen(argv[1], RTLD_NOW);
  REQUIRE(runtime);
  free(((void *(*)(size_t))dlsym(runtime, "malloc"))(8));
}
#endif
