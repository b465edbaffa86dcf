#include "shadow/allocator.h"

#include "os/libc.h"

namespace secheap::shadow {
namespace {

bool contains(Text text, Text part) {
  for (; !text.empty(); text = text.from(1))
    if (text.startsWith(part))
      return true;
  return false;
}

// Those of jemalloc, tcmalloc and mimalloc.
bool isNativeName(Text name) {
  if (name.size > 6 && name.from(name.size - 6) == "allocx")
    return !(name == "nallocx") && !(name == "tc_nallocx");
  if (!name.startsWith("tc_") && !name.startsWith("mi_"))
    return false;
  constexpr Text kStems[] = {"alloc", "free", "new", "delete", "dup", "align", "expand", "size"};
  for (const Text stem : kStems)
    if (contains(name, stem))
      return true;
  return false;
}

template <class Matches> bool isImportedBeside(const os::Module &owner, Matches matches) {
  bool found = false;
  os::forEachModule([&](const os::Module &module) {
    return found = module.bias() != owner.bias() && module.imports(matches);
  });
  return found;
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

bool findAllocator(Allocator &found) {
  bool isBehindUs = false;
  os::forEachModule([&](const os::Module &module) {
    if (os::isLibc(module) || (isBehindUs && module.find("malloc") && !leadsBackHere(module)))
      found.module = module;
    isBehindUs = isBehindUs || os::holdsRuntime(module);
    return !found.module.empty();
  });
  const os::Module &module = found.module;
  if (module.empty())
    return false;
  auto find = [&](auto &function, os::SymbolName name) {
    return (function = reinterpret_cast<decltype(+function)>(os::originalIn(module, name))) !=
           nullptr;
  };
  found.name = nameOf(module);
  found.tuning = {os::originalIn(module, "mallinfo"),     os::originalIn(module, "mallinfo2"),
                  os::originalIn(module, "malloc_stats"), os::originalIn(module, "malloc_info"),
                  os::originalIn(module, "malloc_trim"),  os::originalIn(module, "mallopt")};
  find(found.usableSize, "malloc_usable_size");
  return find(found.malloc, "malloc") && find(found.calloc, "calloc") &&
         find(found.realloc, "realloc") && find(found.alignInto, "posix_memalign") &&
         find(found.free, "free");
}

bool isBypassed(const Allocator &allocator) {
  return !os::isLibc(allocator.module) && isImportedBeside(allocator.module, [&](const char *name) {
    return isNativeName(name) && allocator.module.find(name);
  });
}

bool isBreakShared() {
  return isImportedBeside(os::Module::libc(), [](Text name) {
    return name == "sbrk" || name == "brk" || name == "__sbrk";
  });
}

} // namespace secheap::shadow
