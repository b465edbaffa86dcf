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
  X(pthread_key_create, int, (unsigned *, void (*)(void *)))                                       \
  X(pthread_setspecific, int, (unsigned, const void *))                                            \
  X(__register_atfork, int, (void (*)(), void (*)(), void (*)(), void *))                          \
  X(_IO_list_lock, void, ())                                                                       \
  X(_IO_list_unlock, void, ())                                                                     \
  X(_IO_list_resetlock, void, ())

struct Services {
#define SECHEAP_SERVICE_MEMBER(name, result, parameters) result(*name) parameters;
  SECHEAP_SERVICES(SECHEAP_SERVICE_MEMBER)
};

struct Libc : LibcFunctions {
  Services services;     // Until they are found, as the linker bound them.
  Range code;            // A function outside this is the program's own. Empty until found.
  void **abortMessage;   // Its __abort_msg, or null.
  unsigned minorVersion; // 36 for glibc 2.36.

  bool isFound() const { return minorVersion != 0; }
};

extern SECHEAP_HIDDEN Sealed<Libc> libc;

// 36 for "2.36" and for "2.36.9000".
constexpr unsigned minorVersionIn(Text version) {
  unsigned minor = 0;
  for (const char digit : version.from(2).first(version.from(2).find('.')))
    minor = minor * 10 + (digit - '0');
  return minor;
}

// As Module::addressOf, but where the module is libc, not the replacement that its table names.
void *originalIn(const Module &module, SymbolName name);

} // namespace secheap::os
