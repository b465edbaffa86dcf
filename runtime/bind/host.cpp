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

void *allocate(const heap::Request &request) {
  if (request.alignment > heap::kMinAlignment)
    return host->memalign(request.alignment, request.size);
  return request.zeroed ? host->calloc(1, request.size) : host->malloc(request.size);
}

} // namespace

Functions functionsOfProcess() { return functionsBy(os::findFirst); }

Functions functionsOf(const os::Module &module) {
  return functionsBy([&](os::SymbolName name) { return os::originalIn(module, name); });
}

heap::Allocator start(const Functions &functions) {
  host.value = functions;
  return {allocate,
          [](void *block, const heap::Disposal &) { host->free(block); },
          [](void *block, size_t size, report::Caller) { return host->realloc(block, size); },
          [](const void *block) { return host->usableSize(const_cast<void *>(block)); },
          [] {},
          [](bool) {}};
}

} // namespace secheap::bind::host
