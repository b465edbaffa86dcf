#include "bind/find_libc.h"

#include "os/threads.h"

namespace secheap::bind {
namespace {

using os::Module;

void findServicesIn(const Module &libc) {
#define SECHEAP_FIND_SERVICE(name, result, parameters)                                             \
  if (void *found = os::originalIn(libc, #name))                                                   \
    os::libc.value.services.name = reinterpret_cast<result(*) parameters>(found);
  SECHEAP_SERVICES(SECHEAP_FIND_SERVICE)
  SECHEAP_NEWER_SERVICES(SECHEAP_FIND_SERVICE)
}

void findVariablesIn(const Module &libc) {
  os::Libc &found = os::libc.value;
  found.abortMessage = static_cast<void **>(libc.addressOf("__abort_msg"));
  // A program that names the flag has a copy of it, which is then the one that glibc keeps.
  if (constexpr os::SymbolName kFlag = "__libc_single_threaded"; libc.find(kFlag))
    os::aloneFlag = static_cast<const char *>(os::findFirst(kFlag));
  if (!found.services.strerrordesc_np) {
    found.errorTexts = static_cast<const char *const *>(libc.addressOf("sys_errlist"));
    found.errorTextCount = static_cast<const int *>(libc.addressOf("sys_nerr"));
  }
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
    os::setLibcFunctionAt(index, findFunction(symbols, index));
  findServicesIn(libc);
  findVariablesIn(libc);
  os::Libc &found = os::libc.value;
  found.code = libc.rangeOf(*libc.segmentAt(addressOf(libc.addressOf("gnu_get_libc_release"))));
  found.readVersion();
  if (!found.isSplit()) {
    found._dl_catch_exception = nullptr;
    found.__clone = nullptr;
    return;
  }
  const SideLibraries libraries;
  for (const Module &library : libraries)
    findSideFunctions(library, libc);
  findThreadServices(libraries);
}

void findSideFunctions(const Module &library, const Module &libc) {
  forEachSideFunction(library, [&](size_t index, const Elf64_Sym &symbol) {
    if (!libc.findNewest(os::libcNameAt(index)))
      os::setLibcFunctionAt(index, library.addressOf(symbol));
  });
}

void findThreadServices(const SideLibraries &libraries) {
  for (const Module &library : libraries) {
    if (!(library.ownName() == "libpthread.so.0"))
      continue;
    os::libc.value.threadCode = library.extent();
#define SECHEAP_FIND_THREAD_SERVICE(name, result, parameters)                                      \
  if (!os::libc->services.name)                                                                    \
    os::libc.value.services.name =                                                                 \
        reinterpret_cast<result(*) parameters>(os::originalInGlibc(library, #name));
    SECHEAP_THREAD_SERVICES(SECHEAP_FIND_THREAD_SERVICE)
  }
}

} // namespace secheap::bind
