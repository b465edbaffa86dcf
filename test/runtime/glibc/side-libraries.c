// Before glibc 2.34 these functions lie in libraries of their own. They are checked if the program
// starts with those, and if dlopen brings them, even after it has unloaded them again.
// RUN: %cc -DPROGRAM %S/Inputs/side-calls.c -lresolv -o %t.early
// RUN: %cc -shared -fPIC %S/Inputs/side-calls.c -lresolv -o %t.late.so
// RUN: echo 'void missing(void); void (*use)(void) = missing;' > %t.broken.c
// RUN: %cc -shared -fPIC %S/Inputs/side-calls.c %t.broken.c -lresolv -o %t.late.broken.so
// RUN: %gcc -D_GNU_SOURCE %s -o %t.late

// RUN: %S/Inputs/each-call %preload %t.early
// RUN: %S/Inputs/each-call %preload %t.late
// RUN: %source_dir/test/support/unwarned %preload SECHEAP_OPTIONS=backend=shadow:shadow_level=4 \
// RUN:   %t.late right

#include "testing.h"

#include <dlfcn.h>

int main(int argc, char **argv) {
  char path[4096], broken[4096];
  snprintf(path, sizeof path, "%s.so", argv[0]);
  snprintf(broken, sizeof broken, "%s.broken.so", argv[0]);
  REQUIRE(access(broken, R_OK) == 0 && !dlopen(broken, RTLD_NOW));
  for (size_t size = 0; size < 4096; size++)
    free(allocate(size));
  void *plugin = dlopen(path, RTLD_NOW);
  REQUIRE(plugin && dlclose(plugin) == 0);
  REQUIRE(plugin = dlopen(path, RTLD_NOW));
  ((void (*)(char **))dlsym(plugin, "make_calls"))(argv);
}
