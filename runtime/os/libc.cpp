#include "os/libc.h"

#include "base/bits.h"
#include "os/process.h"

#include <unistd.h>

// clang-format off
#if __GLIBC_PREREQ(2, 38)
#define SECHEAP_C23_LIST_FORMS(X) \
  X(__isoc23_vscanf) X(__isoc23_vfscanf) X(__isoc23_vsscanf) X(__isoc23_vwscanf) \
  X(__isoc23_vfwscanf) X(__isoc23_vswscanf)
#else
#define SECHEAP_C23_LIST_FORMS(X)
#endif
// The variadic functions end in these.
#define SECHEAP_LIST_FORMS(X) \
  X(vswprintf) X(__vswprintf_chk) X(vprintf) X(__vprintf_chk) X(vfprintf) X(__vfprintf_chk) \
  X(vdprintf) X(__vdprintf_chk) X(vasprintf) X(__vasprintf_chk) X(obstack_vprintf) \
  X(__obstack_vprintf_chk) X(vwprintf) X(__vwprintf_chk) X(vfwprintf) X(__vfwprintf_chk) \
  X(vsyslog) X(__vsyslog_chk) X(vscanf) X(vfscanf) X(vsscanf) X(vwscanf) X(vfwscanf) X(vswscanf) \
  X(__isoc99_vscanf) X(__isoc99_vfscanf) X(__isoc99_vsscanf) X(__isoc99_vwscanf) \
  X(__isoc99_vfwscanf) X(__isoc99_vswscanf) SECHEAP_C23_LIST_FORMS(X)

// A static program has no dynamic symbols, so there the linker finds these few, which the runtime
// calls for itself. Any other function reaches an entry point as its `callee`.
#define SECHEAP_LINKED_FUNCTIONS(X) \
  X(memcpy) X(fgets) X(memmove) X(wcsnlen) X(memchr) X(wmemchr) X(memmem) X(strncmp) \
  X(strncasecmp) X(strncasecmp_l) X(wcsncmp) X(wcsncasecmp) X(wcsncasecmp_l) X(mbrtowc) \
  X(wcrtomb) X(strlen) X(strcmp) X(strcpy) X(memset) X(strnlen) X(vsprintf) X(__vsprintf_chk) \
  X(vsnprintf) X(__vsnprintf_chk) SECHEAP_LIST_FORMS(X)
// clang-format on

#ifdef SECHEAP_ARCHIVE
#define SECHEAP_DECLARE(name) extern "C" void secheap_linked_##name() asm(#name);
SECHEAP_LINKED_FUNCTIONS(SECHEAP_DECLARE)
#endif

namespace secheap::os {
namespace {

constexpr StoredName kNames[] = {
#define SECHEAP_CALL(family, name, ...) #name,
#include "secheap/calls.def"
};
constexpr size_t kCount = sizeof kNames / sizeof *kNames;
static_assert(sizeof(LibcFunctions) == kCount * sizeof(void *));

template <auto kMember> struct Stub;
template <class Result, class... Parameters, Result (*LibcFunctions::*kMember)(Parameters...)>
struct Stub<kMember> {
  static Result call(Parameters... arguments) {
    findLibc();
    return (libc.value.*kMember)(arguments...);
  }
};

[[noreturn]] void missing() {
  writeAll(STDERR_FILENO, "SecHeap: the program called a function that this libc lacks\n");
  __builtin_trap();
}

void set(size_t index, void *function) {
  storeTo(addressOf(&libc.value) + index * sizeof(void *),
          function ? function : reinterpret_cast<void *>(&missing));
}

} // namespace

Sealed<LibcFunctions> libc = {{
#define SECHEAP_CALL(family, name, ...) Stub<&LibcFunctions::name>::call,
#include "secheap/calls.def"
}};

#ifdef SECHEAP_ARCHIVE

// The archive's checks stand in for libc's own definitions (see entry/rebind.h), so other
// interposers come before them.
void findLibc() {
  const Module module = Module::libc();
  for (size_t index = 0; index < kCount; index++)
    set(index, module.addressOf(kNames[index]));
  if (!module.empty())
    return;
#define SECHEAP_LINK(name)                                                                         \
  libc.value.name = reinterpret_cast<decltype(libc.value.name)>(&secheap_linked_##name);
  SECHEAP_LINKED_FUNCTIONS(SECHEAP_LINK)
}

#else

// As RTLD_NEXT would, so that interposers behind this one keep working. Later copies of the runtime
// have no heap to check against, and are passed over.
void findLibc() {
  bool found[kCount];
  for (volatile bool &each : found) // A plain loop would become a call to memset.
    each = false;
  bool passed = false;
  forEachModule([&](const Module &module) {
    const bool last = isLibc(module);
    const bool searched = last || (passed && !module.runtimeCopy());
    for (size_t index = 0; index < kCount && searched; index++) {
      void *function = found[index] ? nullptr : module.addressOf(kNames[index]);
      if (function || (last && !found[index])) {
        set(index, function);
        found[index] = true;
      }
    }
    passed = passed || holdsRuntime(module);
    return last;
  });
}

#endif

} // namespace secheap::os
