// libc's own functions, past the runtime's checks and past whatever else wraps them. bind/ finds
// them, as soon as the loader has relocated the runtime.
#pragma once

#include "base/parameters.h"
#include "base/range.h"
#include "os/memory.h"
#include "os/module.h"
#include "os/sealed.h"
#include "secheap/access.h"

#include <dlfcn.h>

namespace secheap::os {

using abi::VaList;

// Null where this glibc lacks one. A static program has only those that the runtime itself calls.
struct LibcFunctions {
#define SECHEAP_FUNCTION(member, name, result, parameters, replacement) result(*member) parameters;
#define SECHEAP_OLD_VERSION SECHEAP_FUNCTION
#define SECHEAP_HEAP_FUNCTION(name, replacement) void *name;
#include "os/libc_functions.def"
};

// What start-up and the heap need of libc. A wrapper of one of these might allocate, or not be
// relocated yet. X(name, result, (parameters))
#define SECHEAP_SERVICES(X)                                                                        \
  X(dl_iterate_phdr, int, (int (*)(dl_phdr_info *, size_t, void *), void *))                       \
  X(getauxval, unsigned long, (unsigned long))                                                     \
  X(gnu_get_libc_version, const char *, ())                                                        \
  X(clone, int, (int (*)(void *), void *, int, void *, ...))                                       \
  X(__register_atfork, int, (void (*)(), void (*)(), void (*)(), void *))                          \
  X(_IO_list_lock, void, ())                                                                       \
  X(_IO_list_unlock, void, ())                                                                     \
  X(_IO_list_resetlock, void, ())

// The oldest glibc that the runtime serves lacks these, or has them only in libpthread. So the
// shared library does not name them, and each is null where it is missing.
#define SECHEAP_THREAD_SERVICES(X)                                                                 \
  X(pthread_setspecific, int, (unsigned, const void *))                                            \
  X(pthread_key_create, int, (unsigned *, void (*)(void *)))                                       \
  X(pthread_setcancelstate, int, (int, int *))                                                     \
  X(_pthread_cleanup_pop, void, (void *, int))                                                     \
  X(_pthread_cleanup_push, void, (void *, void (*)(void *), void *))
#define SECHEAP_NEWER_SERVICES(X)                                                                  \
  SECHEAP_THREAD_SERVICES(X)                                                                       \
  X(strerrordesc_np, const char *, (int))                                                          \
  X(_dl_find_object, int, (void *, void *))

struct Services {
#define SECHEAP_SERVICE_MEMBER(name, result, parameters) result(*name) parameters = nullptr;
  SECHEAP_SERVICES(SECHEAP_SERVICE_MEMBER)
  SECHEAP_NEWER_SERVICES(SECHEAP_SERVICE_MEMBER)
};

struct Libc : LibcFunctions {
  Services services;         // Until they are found, as the linker bound them.
  Range code = {};           // A function outside this is the program's own. Empty until found.
  unsigned minorVersion = 0; // 36 for glibc 2.36.
  Range threadCode = {};     // libpthread, where that is a library of its own.

  // Its variables, or null: __abort_msg, and what strerrordesc_np has taken the place of.
  void **abortMessage = nullptr;
  const char *const *errorTexts = nullptr;
  const int *errorTextCount = nullptr;

  void readVersion();
  bool isFound() const { return minorVersion != 0; }
  // Whether threads, dlopen and more lie in libraries of their own: see bind/side_libraries.h.
  bool isSplit() const { return isFound() && minorVersion < 34; }
};

extern SECHEAP_HIDDEN Sealed<Libc> libc;

// The words for an errno, or null. Unlike strerror, this loads no translation.
const char *describeError(int number);

// As Module::addressOf, but where the module is libc, not the replacement that its table names.
void *originalIn(const Module &module, SymbolName name);
// The same for a module that is known to be a part of glibc.
void *originalInGlibc(const Module &module, SymbolName name);

} // namespace secheap::os
