#include "bind/side_libraries.h"

#include "os/code.h"

namespace secheap::bind {
namespace {

using os::Module;

struct Known {
  char name[16];
  char witness[16]; // One of its checked functions.
};
constexpr Known kKnown[SideLibraries::kMost] = {{"libpthread.so.0", "pthread_create"},
                                                {"libdl.so.2", "dlopen"},
                                                {"librt.so.1", "shm_open"},
                                                {"libutil.so.1", "openpty"},
                                                {"libresolv.so.2", "ns_name_pton"},
                                                {"libanl.so.1", "getaddrinfo_a"}};

// 0 in any other module.
uintptr_t witnessIn(const Module &module) {
  const Text name = module.ownName();
  for (const Known &known : kKnown)
    if (name == known.name)
      return addressOf(module.addressOf(known.witness));
  return 0;
}

// <resolv.h> put this before the names of most of its functions.
constexpr Text kResolverPrefix = "__";
bool hadPrefix(Text name) { return name.startsWith("res_") || name.startsWith("dn_"); }

// An IFUNC here leads to libc's function, and its resolver may not be relocated yet.
const Elf64_Sym *functionIn(const Module &library, os::SymbolName name) {
  const Elf64_Sym *found = library.findNewest(name);
  return found && ELF64_ST_TYPE(found->st_info) == STT_FUNC ? found : nullptr;
}

} // namespace

bool isUnchangedSideLibrary(const Module &module) {
  const uintptr_t witness = witnessIn(module);
  return witness != 0 && !os::isRuntimeCode(witness);
}

SideLibraries::SideLibraries() {
  if (!os::libc->isSplit())
    return;
  os::forEachModule([&](const Module &module) {
    if (witnessIn(module) != 0)
      modules[count++] = module;
    return count == kMost;
  });
}

void forEachSideFunction(const Module &library, void (*visit)(size_t, const Elf64_Sym &, void *),
                         void *context) {
  const bool isResolver = library.ownName().startsWith("libresolv");
  for (size_t index = 0; index < os::kFirstHeapFunction; index++) {
    os::SymbolName name = os::libcNameAt(index);
    FixedText<32> prefixed;
    if (isResolver && hadPrefix(name.text))
      name = prefixed.add(kResolverPrefix).add(name.text).terminated();
    const Elf64_Sym *newest = os::isOldVersionAt(index) ? nullptr : functionIn(library, name);
    if (!newest)
      continue;
    // Versions that share their code share its replacement.
    library.forEachVersion(name, [&, code = newest->st_value](const Elf64_Sym &each) {
      if (each.st_value == code)
        visit(index, each, context);
      return false;
    });
  }
}

size_t indexOfSideFunction(const Module &library, const char *name, uintptr_t address) {
  const Elf64_Sym *function = functionIn(library, name);
  if (!function || library.bias() + function->st_value != address)
    return os::kLibcFunctions;
  const Text bare = Text(name).from(kResolverPrefix.size);
  const bool isPrefixed = Text(name).startsWith(kResolverPrefix) && hadPrefix(bare);
  return os::indexOfLibcFunction(isPrefixed ? bare.data : name, 0);
}

} // namespace secheap::bind
