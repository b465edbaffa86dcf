// Functions of libc that the runtime defines only for the sake of the linker, and passes on.
#include "bind/fork.h"
#include "os/libc.h"
#include "os/process.h"

#include <unistd.h>

using namespace secheap;

namespace {

// Null in a static program.
template <class Function> Function *nextOf(Function *, os::SymbolName name) {
  void *next = os::findNext(name);
  return reinterpret_cast<Function *>(next ? next : os::Module::libc().addressOf(name));
}

// From glibc 2.34 on, a program's start-up code leaves its constructors to libc. The version of
// __libc_start_main keeps such a program from an older glibc, but ours has no version.
void runConstructors(int count, char **arguments, char **environment) {
  using Constructor = void (*)(int, char **, char **);
  const os::Module program = os::firstModuleThat([](const os::Module &) { return true; });
  if (const uintptr_t first = program.tag(DT_INIT))
    reinterpret_cast<Constructor>(program.bias() + first)(count, arguments, environment);
  const auto *list = pointerTo<Constructor>(program.bias() + program.tag(DT_INIT_ARRAY));
  for (size_t index = 0; index < program.tag(DT_INIT_ARRAYSZ) / sizeof *list; index++)
    list[index](count, arguments, environment);
}

} // namespace

// NOLINTBEGIN(misc-use-internal-linkage)
extern "C" {

// A linker takes nothing from an archive, and under --as-needed drops a shared library, of which
// the program names no symbol, as when it allocates only through strdup or through other libraries.
// But every program's start-up code names this. mold passes over a weak one in a shared library.
#ifdef SECHEAP_ARCHIVE
__attribute__((weak))
#endif
SECHEAP_EXPORT int __libc_start_main(void *main, int count, char **arguments, void *init,
                                     void *fini, void *loaderFini, void *stackEnd) {
  // In some releases before 2.33, nothing else takes libc's __libc_start_main from libc.a.
  if (_r_debug.r_ldbase == 0) // There is no loader.
    os::refuseToStart("SecHeap: to link statically with this glibc, first run: objcopy "
                      "--localize-symbol=__libc_start_main libsecheap.a\n");
  if (!init && os::libc->isSplit())
    init = reinterpret_cast<void *>(runConstructors);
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
