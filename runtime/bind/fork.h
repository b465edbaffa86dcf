// Keeps the heap usable in the child of a program with threads.
#pragma once

#include "base/compiler.h"

namespace secheap::bind {

// The first to be registered run last before a fork and first after it, so that every other handler
// may allocate, also under a lock that another thread holds while it does.
void registerForkHandlers();

// True while glibc may grow its list of fork handlers, whose old copy must then stay as it is: from
// 2.36 on, a fork in another thread reads a handler there after it has let go of the list's lock.
extern SECHEAP_HIDDEN SECHEAP_THREAD_LOCAL bool isAddingForkHandler;

// Calls libc's popen, which allocates under a lock that fork takes after the handlers.
void *openPipeApartFromForks(void *(*popen)(const char *, const char *), const char *command,
                             const char *mode);

// The same for __register_atfork.
int addHandlersApartFromForks(void (*before)(), void (*inParent)(), void (*inChild)(),
                              void *module);

} // namespace secheap::bind
