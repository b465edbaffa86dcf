#include "bind/linked_libc.h"

#include "bind/same_function.h"
#include "os/libc.h"
#include "os/process.h"
#include "os/threads.h"

// clang-format off
// What the rules and the heap call for themselves. In a static program any other function reaches
// an entry point as its `callee`.
#define SECHEAP_LINKED_FUNCTIONS(X) \
  X(memcmp) X(wcsnlen) X(memchr) X(wmemchr) X(memmem) X(strncmp) \
  X(strncasecmp) X(strncasecmp_l) X(wcsncmp) X(wcsncasecmp) X(wcsncasecmp_l) X(mbrtowc) \
  X(wcrtomb) X(strlen) X(strcmp) X(strcpy) X(strnlen) X(strspn) X(strcspn) X(strstr) \
  X(strcasestr) X(wcsspn) X(wcscspn) X(wcsstr) X(strcoll) X(strcoll_l) X(wcscoll) X(wcscoll_l) \
  X(bsearch)
// These names lead to own_copies.cpp. The build renames secheap_libc_NAME to NAME afterwards.
#define SECHEAP_WRAPPED_FUNCTIONS(X) X(memcpy) X(memmove) X(memset)
// clang-format on

#ifdef SECHEAP_ARCHIVE
#define SECHEAP_DECLARE(name) extern "C" void secheap_linked_##name() asm(#name);
SECHEAP_LINKED_FUNCTIONS(SECHEAP_DECLARE)
#define SECHEAP_DECLARE_REAL(name)                                                                 \
  extern "C" void secheap_linked_##name() asm("secheap_libc_" #name);
SECHEAP_WRAPPED_FUNCTIONS(SECHEAP_DECLARE_REAL)
#define SECHEAP_VARIADIC(family, name, result, parameters, listForm) SECHEAP_DECLARE(listForm)
#include "secheap/calls.def"
// Older glibc lacks these. An object that needs one names it, and so has it linked.
asm(".weak __isoc23_vscanf, __isoc23_vfscanf, __isoc23_vsscanf, __isoc23_vwscanf, "
    "__isoc23_vfwscanf, __isoc23_vswscanf");
// libc.a has these in one member with err and warn, which would clash with a program's own.
asm(".weak verr, verrx, vwarn, vwarnx");

SECHEAP_DECLARE(__libc_start_main)
extern "C" __attribute__((weak)) void secheap_linked_start() asm("_start");
// Hidden, so that they bind to libc.a alone. libc.so has no such names.
extern "C" SECHEAP_HIDDEN __attribute__((weak))
const char *const secheap_linked_error_texts[] asm("_sys_errlist_internal");
extern "C" SECHEAP_HIDDEN __attribute__((weak))
const int secheap_linked_error_count asm("_sys_nerr_internal");

// An older glibc lacks these, or has them in a libpthread that the program need not link.
#define SECHEAP_DECLARE_WEAK(name, ...)                                                            \
  extern "C" SECHEAP_EXPORT __attribute__((weak)) void secheap_linked_##name() asm(#name);
SECHEAP_NEWER_SERVICES(SECHEAP_DECLARE_WEAK)
SECHEAP_DECLARE_WEAK(pthread_create)
extern "C" SECHEAP_EXPORT __attribute__((weak))
const char secheap_linked_single_threaded asm("__libc_single_threaded");
// A weak name takes nothing from libc.a. These other names of the same functions do, and since no
// code uses them, no linker minds where they are missing.
asm(".globl ___pthread_key_create, ___pthread_setspecific, __pthread_cleanup_push, "
    "__strerrordesc_np");

SECHEAP_DECLARE(calloc)
SECHEAP_DECLARE(__libc_calloc)
extern "C" SECHEAP_HIDDEN void secheap_linked_own_calloc() asm("secheap_own_calloc");
#endif

namespace secheap::bind {

void findLinkedLibc() {
#ifdef SECHEAP_ARCHIVE
  // mold takes each name from the archive in which it is not weak, or else from the first.
  if (isSameFunction(&secheap_linked_calloc, &secheap_linked_own_calloc) &&
      !isSameFunction(&secheap_linked_calloc, &secheap_linked___libc_calloc))
    os::refuseToStart("SecHeap: the linker has mixed glibc's allocator with the runtime's; "
                      "link libsecheap.a with --whole-archive\n");
#define SECHEAP_LINK(name)                                                                         \
  os::libc.value.name = reinterpret_cast<decltype(os::libc.value.name)>(&secheap_linked_##name);
  SECHEAP_LINKED_FUNCTIONS(SECHEAP_LINK)
  SECHEAP_WRAPPED_FUNCTIONS(SECHEAP_LINK)
#define SECHEAP_VARIADIC(family, name, result, parameters, listForm) SECHEAP_LINK(listForm)
#include "secheap/calls.def"
#define SECHEAP_LINK_SERVICE(name, result, parameters)                                             \
  os::libc.value.services.name = reinterpret_cast<result(*) parameters>(&secheap_linked_##name);
  SECHEAP_NEWER_SERVICES(SECHEAP_LINK_SERVICE)
  os::libc.value.errorTexts = secheap_linked_error_texts;
  os::libc.value.errorTextCount = &secheap_linked_error_count;
  if (&secheap_linked_single_threaded)
    os::aloneFlag = &secheap_linked_single_threaded;
  else if (!&secheap_linked_pthread_create)
    os::startAlone();
  // Linkers keep the order of their input: the start files, the program, and libc from its own
  // start-up code on. The range wraps round, and so holds all but the program's part.
  // An older libc.a gives up that code late, and then its version comes first.
  const auto libcStart = min(reinterpret_cast<uintptr_t>(&secheap_linked___libc_start_main),
                             reinterpret_cast<uintptr_t>(os::libc->services.gnu_get_libc_version));
  const auto programStart = reinterpret_cast<uintptr_t>(&secheap_linked_start);
  os::libc.value.code = programStart != 0 && programStart < libcStart
                            ? Range{libcStart, programStart}
                            : Range{0, UINTPTR_MAX};
#endif
  os::libc.value.readVersion();
}

} // namespace secheap::bind
