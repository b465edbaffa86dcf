#include "shadow/allocator.h"

#include "os/libc.h"

namespace secheap::shadow {
namespace {

// Those of jemalloc, tcmalloc and mimalloc.
bool isNativeName(Text name) {
  if (name.endsWith("allocx"))
    return !(name == "nallocx") && !(name == "tc_nallocx");
  if (!name.startsWith("tc_") && !name.startsWith("mi_"))
    return false;
  constexpr Text kStems[] = {"alloc", "free", "new", "delete", "dup", "align", "expand", "size"};
  for (const Text stem : kStems)
    if (name.contains(stem))
      return true;
  return false;
}

template <class Matches> bool isImportedBeside(const os::Module &owner, Matches matches) {
  const auto imports = [&](const os::Module &module) {
    return module.bias() != owner.bias() && module.imports(matches);
  };
  return !os::firstModuleThat(imports).empty();
}

constexpr char kUnknown[] = "unknown";

const char *nameOf(const os::Module &module) {
  if (os::isLibc(module))
    return "glibc";
  if (module.find("mallctl"))
    return "jemalloc";
  if (module.find("tc_malloc"))
    return "tcmalloc";
  return module.find("mi_malloc") ? "mimalloc" : kUnknown;
}

} // namespace

bool leadsBackHere(const os::Module &module) {
  const auto findsNext = [](Text name) {
    return name == "dlsym" || name == "dlvsym" || name == "__libc_malloc";
  };
  return module.runtimeCopy() || (nameOf(module) == kUnknown && module.imports(findsNext));
}

os::Module nextMallocModule(bool (*isPassedOver)(const os::Module &)) {
  const auto allocates = [&](const os::Module &module) {
    return module.find("malloc") && !leadsBackHere(module) &&
           !(isPassedOver && isPassedOver(module));
  };
  return os::nextModuleThat(allocates, true);
}

bool findAllocator(NextAllocator &found) {
  const os::Module &module = found.module = nextMallocModule();
  if (module.empty())
    return false;
  auto find = [&](auto &function, os::SymbolName name) {
    return (function = reinterpret_cast<decltype(+function)>(os::originalIn(module, name))) !=
           nullptr;
  };
  found.name = nameOf(module);
  found.tuning = tuningBy([&](os::SymbolName name) { return os::originalIn(module, name); });
  find(found.usableSize, "malloc_usable_size");
  return find(found.malloc, "malloc") && find(found.calloc, "calloc") &&
         find(found.realloc, "realloc") && find(found.alignInto, "posix_memalign") &&
         find(found.free, "free");
}

bool isBypassed(const NextAllocator &allocator) {
  return !os::isLibc(allocator.module) && isImportedBeside(allocator.module, [&](const char *name) {
    return isNativeName(name) && allocator.module.find(name);
  });
}

bool isHooked(const NextAllocator &allocator) {
  if (!os::libc->isSplit() || !os::isLibc(allocator.module))
    return false;
  constexpr const char *kHooks[] = {"__malloc_hook", "__free_hook", "__realloc_hook",
                                    "__memalign_hook"};
  for (size_t index = 0; index < 4; index++) {
    const void *own = allocator.module.addressOf(kHooks[index]);
    // mtrace, mcheck and MALLOC_CHECK_ set the first two. The others are set until their first use.
    const bool isSet = index < 2 && own && loadFrom<uintptr_t>(addressOf(own)) != 0;
    // A program's own hook is cleared while it runs, so naming one is enough.
    if (isSet || os::findFirst(kHooks[index]) != own ||
        isImportedBeside(allocator.module, [&](Text name) { return name == kHooks[index]; }))
      return true;
  }
  return false;
}

bool isBreakShared() {
  return isImportedBeside(os::Module::libc(), [](Text name) {
    return name == "sbrk" || name == "brk" || name == "__sbrk";
  });
}

} // namespace secheap::shadow
