// Keeps the runtime in every program that is linked with it.
//
// A linker takes nothing from an archive, and under --as-needed drops a shared library, of which
// the program names no symbol, as when it allocates only through strdup or through other libraries.
// But every program's start-up code names __libc_start_main. So the runtime defines that, and
// passes the call on.
#include "os/module.h"

using namespace secheap;

#ifdef SECHEAP_ARCHIVE
// A static program needs libc's own, which this other name of it brings in to replace ours.
asm(".globl __libc_start_main_impl");
#endif

// NOLINTNEXTLINE(misc-use-internal-linkage)
extern "C" SECHEAP_EXPORT __attribute__((weak)) int __libc_start_main(void *main, int count,
                                                                      char **arguments, void *init,
                                                                      void *fini, void *loaderFini,
                                                                      void *stackEnd) {
  constexpr os::SymbolName kName = "__libc_start_main";
  void *next = os::findNext(kName);
  return reinterpret_cast<decltype(&__libc_start_main)>(
      next ? next : os::Module::libc().addressOf(kName))(main, count, arguments, init, fini,
                                                         loaderFini, stackEnd);
}
