#include "bind/host.h"

#include "os/libc.h"

namespace secheap::bind::host {
namespace {

SECHEAP_SEALED os::Sealed<Functions> host;

template <class Lookup> Functions functionsBy(Lookup lookup) {
  auto find = [&](auto &function, os::SymbolName name) {
    function = reinterpret_cast<decltype(+function)>(lookup(name));
  };
  Functions found;
  find(found.malloc, "malloc");
  find(found.calloc, "calloc");
  find(found.memalign, "memalign");
  find(found.realloc, "realloc");
  find(found.free, "free");
  find(found.usableSize, "malloc_usable_size");
  return found;
}

} // namespace

void *allocate(size_t size, size_t alignment, bool zeroed) {
  if (alignment > heap::kMinAlignment)
    return host->memalign(alignment, size);
  return zeroed ? host->calloc(1, size) : host->malloc(size);
}

void *reallocate(void *block, size_t size) { return host->realloc(block, size); }

Functions functionsOfProcess() { return functionsBy(os::findFirst); }

Functions functionsOf(const os::Module &module) {
  return functionsBy([&](os::SymbolName name) { return os::originalIn(module, name); });
}

Functions functionsOf(const os::Module &module, const Functions &beneath) {
  Functions found = functionsOf(module);
  if (!found.memalign)
    found.memalign = reinterpret_cast<decltype(found.memalign)>(module.addressOf("aligned_alloc"));
  auto fill = [&](auto Functions::*each) {
    found.*each = found.*each ? found.*each : beneath.*each;
  };
  fill(&Functions::calloc);
  fill(&Functions::memalign);
  fill(&Functions::realloc);
  fill(&Functions::free);
  fill(&Functions::usableSize);
  return found;
}

heap::Allocator start(const Functions &functions) {
  host.value = functions;
  return {[](const heap::Request &asked) {
            return allocate(asked.size, asked.alignment, asked.zeroed);
          },
          [](void *block, const heap::Disposal &) { host->free(block); },
          [](void *block, size_t size, report::Caller) { return reallocate(block, size); },
          [](const void *block) { return host->usableSize(const_cast<void *>(block)); },
          [] {},
          [](bool) {}};
}

} // namespace secheap::bind::host
