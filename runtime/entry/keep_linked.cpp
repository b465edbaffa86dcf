// Keeps libsecheap.so in every program that is linked with it.
//
// Under --as-needed the linker drops a library of which the program names no symbol, as when it
// allocates only through strdup or through other libraries. But every program's start-up code names
// __libc_start_main. So the library defines that, and passes the call on.
#include "os/module.h"

using namespace secheap;

// NOLINTNEXTLINE(misc-use-internal-linkage)
extern "C" SECHEAP_EXPORT int __libc_start_main(void *main, int count, char **arguments, void *init,
                                                void *fini, void *loaderFini, void *stackEnd) {
  constexpr os::SymbolName kName = "__libc_start_main";
  void *next = os::findNext(kName);
  return reinterpret_cast<decltype(&__libc_start_main)>(
      next ? next : os::Module::libc().addressOf(kName))(main, count, arguments, init, fini,
                                                         loaderFini, stackEnd);
}
