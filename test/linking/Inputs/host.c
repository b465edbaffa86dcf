// host plain|deep PLUGIN SCENARIO
#include "testing.h"

#include <dlfcn.h>

int whose(void) { return 'h'; }

int main(int argc, char **argv) {
  REQUIRE(argc == 4);
  const bool deep = strcmp(argv[1], "deep") == 0;
  void *libc = dlopen("libc.so.6", RTLD_NOW);
  free(((void *(*)(size_t))dlsym(libc, "malloc"))(8));
  free(((void *(*)(size_t))dlsym(libc, "__libc_malloc"))(8));
  ((void (*)(void *))dlsym(libc, "free"))(allocate(8));

  void *plugin = dlopen(argv[2], RTLD_LAZY | (deep ? RTLD_DEEPBIND : 0));
  REQUIRE(plugin);
  char *(*exchange)(char *) = (char *(*)(char *))dlsym(plugin, "exchange");
  if (exchange) {
    char *block = exchange(allocate(8));
    REQUIRE(!deep || *block == 'p');
    free(block);
  }
  const int status = ((int (*)(const char *))dlsym(plugin, "run"))(argv[3]);
  REQUIRE(dlclose(plugin) == 0);
  free(allocate(8));
  return status;
}
