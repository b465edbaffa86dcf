// Keeps the heap usable in the child of a program with threads.
#pragma once

namespace secheap::bind {

// The first to be registered run last before a fork and first after it, so that every other handler
// may allocate, also under a lock that another thread holds while it does.
void registerForkHandlers();

// Calls libc's popen, which allocates under a lock that fork takes after the handlers.
void *openPipeApartFromForks(void *(*popen)(const char *, const char *), const char *command,
                             const char *mode);

} // namespace secheap::bind
