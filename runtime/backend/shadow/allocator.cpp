#include "backend/shadow/allocator.h"

namespace secheap::backend::shadow {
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

template <class Matches> bool imports(const os::Module &module, Matches matches) {
  for (size_t index = 1; index < module.importBound(); index++)
    if (module.symbol(index).st_shndx == SHN_UNDEF && matches(module.nameOf(module.symbol(index))))
      return true;
  return false;
}

template <class Matches> bool isImportedBeside(const os::Module &owner, Matches matches) {
  bool found = false;
  os::forEachModule([&](const os::Module &module) {
    return found = module.bias() != owner.bias() && imports(module, matches);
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

// Another copy of the runtime, or a wrapper: whatever malloc it looks for next, it finds ours.
bool leadsBackHere(const os::Module &module) {
  return module.runtimeCopy() || (nameOf(module) == kUnknown && imports(module, [](Text name) {
                                    return name == "dlsym" || name == "dlvsym" ||
                                           name == "__libc_malloc";
                                  }));
}

} // namespace

bool findAllocator(Allocator &found) {
  bool isBehindUs = false;
  os::forEachModule([&](const os::Module &module) {
    if (isBehindUs && module.find("malloc") && !leadsBackHere(module))
      found.module = module;
    isBehindUs = isBehindUs || os::holdsRuntime(module);
    return !found.module.empty();
  });
  const os::Module &module = found.module;
  if (module.empty())
    return false;
  auto find = [&](auto &function, os::SymbolName name) {
    return (function = reinterpret_cast<decltype(+function)>(module.addressOf(name))) != nullptr;
  };
  found.name = nameOf(module);
  found.tuning = {module.addressOf("mallinfo"),     module.addressOf("mallinfo2"),
                  module.addressOf("malloc_stats"), module.addressOf("malloc_info"),
                  module.addressOf("malloc_trim"),  module.addressOf("mallopt")};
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

} // namespace secheap::backend::shadow
