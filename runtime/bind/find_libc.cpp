#include "bind/find_libc.h"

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
// Hidden, so that it binds to libc.a alone: in libc.so it has a private version.
extern "C" SECHEAP_HIDDEN __attribute__((weak)) void *secheap_linked_abort_msg asm("__abort_msg");
#endif

namespace secheap::bind {
namespace {

using os::Module;

void readVersion() {
  os::libc.value.minorVersion = os::minorVersionIn(os::libc->services.gnu_get_libc_version());
}

void findServicesIn(const Module &libc) {
#define SECHEAP_FIND_SERVICE(name, result, parameters)                                             \
  if (void *found = os::originalIn(libc, #name))                                                   \
    os::libc.value.services.name = reinterpret_cast<result(*) parameters>(found);
  SECHEAP_SERVICES(SECHEAP_FIND_SERVICE)
}

// The loader's own list tells where a libc is, but neither its segments nor, under dlmopen, whether
// it is ours. Its dl_iterate_phdr tells both. The list starts with the program.
bool findLoaderServices() {
  constexpr os::SymbolName kIterate = "dl_iterate_phdr";
  constexpr os::SymbolName kAuxiliary = "getauxval";
  for (const link_map *each = _r_debug.r_map; each && (each = each->l_next);) {
    if (const Module module(*each); os::isLibc(module)) {
      os::Services &services = os::libc.value.services;
      services.dl_iterate_phdr =
          reinterpret_cast<decltype(services.dl_iterate_phdr)>(module.addressOf(kIterate));
      services.getauxval =
          reinterpret_cast<decltype(services.getauxval)>(module.addressOf(kAuxiliary));
      return true;
    }
  }
  return false;
}

// The default version, or else the only kind that is left. For an old version, the code of its own.
void *findFunction(const os::LibcSymbols &symbols, size_t index) {
  const Module &libc = symbols.module;
  const Elf64_Sym *current = nullptr;
  const Elf64_Sym *found = nullptr;
  symbols.forEachVersion(index, [&](const Elf64_Sym &each) {
    current = libc.isOldVersion(each) ? current : &each;
    found = current ? current : &each;
  });
  if (os::isOldVersionAt(index)) {
    found = nullptr;
    symbols.forEachVersion(index, [&](const Elf64_Sym &each) {
      found = !found && current && each.st_value != current->st_value ? &each : found;
    });
  }
  return found ? libc.addressOf(*found) : nullptr;
}

} // namespace

Module findSharedLibc() { return findLoaderServices() ? Module::libc() : Module(); }

void findFunctions(const os::LibcSymbols &symbols) {
  const Module &libc = symbols.module;
  for (size_t index = 0; index < os::kLibcFunctions; index++)
    storeTo(addressOf(&os::libc.value) + index * sizeof(void *), findFunction(symbols, index));
  findServicesIn(libc);
  os::libc.value.abortMessage = static_cast<void **>(libc.addressOf("__abort_msg"));
  const Elf64_Phdr &code = *libc.segmentAt(addressOf(libc.addressOf("gnu_get_libc_release")));
  os::libc.value.code = {libc.bias() + code.p_vaddr, libc.bias() + code.p_vaddr + code.p_memsz};
  readVersion();
}

void findLinkedLibc() {
#ifdef SECHEAP_ARCHIVE
#define SECHEAP_LINK(name)                                                                         \
  os::libc.value.name = reinterpret_cast<decltype(os::libc.value.name)>(&secheap_linked_##name);
  SECHEAP_LINKED_FUNCTIONS(SECHEAP_LINK)
  SECHEAP_WRAPPED_FUNCTIONS(SECHEAP_LINK)
#define SECHEAP_VARIADIC(family, name, result, parameters, listForm) SECHEAP_LINK(listForm)
#include "secheap/calls.def"
  os::libc.value.abortMessage = &secheap_linked_abort_msg;
  // Linkers keep the order of their input: the start files, the program, and libc from its own
  // start-up code on. The range wraps round, and so holds all but the program's part.
  const auto libcStart = reinterpret_cast<uintptr_t>(&secheap_linked___libc_start_main);
  const auto programStart = reinterpret_cast<uintptr_t>(&secheap_linked_start);
  os::libc.value.code = programStart != 0 && programStart < libcStart
                            ? Range{libcStart, programStart}
                            : Range{0, UINTPTR_MAX};
#endif
  readVersion();
}

} // namespace secheap::bind
