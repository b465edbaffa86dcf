// Functions of libc that the runtime defines only for the sake of the linker, and passes on.
#include "bind/fork.h"
#include "os/module.h"

using namespace secheap;

namespace {

// Null in a static program.
template <class Function> Function *nextOf(Function *, os::SymbolName name) {
  void *next = os::findNext(name);
  return reinterpret_cast<Function *>(next ? next : os::Module::libc().addressOf(name));
}

} // namespace

// NOLINTBEGIN(misc-use-internal-linkage)
extern "C" {

// A linker takes nothing from an archive, and under --as-needed drops a shared library, of which
// the program names no symbol, as when it allocates only through strdup or through other libraries.
// But every program's start-up code names this.
SECHEAP_EXPORT __attribute__((weak)) int __libc_start_main(void *main, int count, char **arguments,
                                                           void *init, void *fini, void *loaderFini,
                                                           void *stackEnd) {
  return nextOf(__libc_start_main, "__libc_start_main")(main, count, arguments, init, fini,
                                                        loaderFini, stackEnd);
}

#ifdef SECHEAP_ARCHIVE

// A static program needs libc's own, which this other name of it brings in to replace ours.
asm(".globl __libc_start_main_impl");

void *_IO_popen(const char *command, const char *mode);

// A static program has no other way to put the wrapper of bind/fork.cpp around libc's.
SECHEAP_EXPORT __attribute__((weak)) void *popen(const char *command, const char *mode) {
  auto *next = nextOf(popen, "popen");
  return next ? next(command, mode) : bind::openPipeApartFromForks(_IO_popen, command, mode);
}

extern SECHEAP_HIDDEN __attribute__((weak)) void *__dso_handle;

// The same for this, of which every module has a copy of its own.
SECHEAP_EXPORT __attribute__((weak)) int pthread_atfork(void (*before)(), void (*inParent)(),
                                                        void (*inChild)()) {
  void *module = &__dso_handle ? __dso_handle : nullptr;
  auto *next = nextOf(bind::addHandlersApartFromForks, "__register_atfork");
  return (next ? next : bind::addHandlersApartFromForks)(before, inParent, inChild, module);
}

#endif

} // extern "C"
// NOLINTEND(misc-use-internal-linkage)
