#include "backend/host/host.h"

#include "os/memory.h"
#include "os/module.h"

namespace secheap::backend::host {
namespace {

struct Functions {
  void *(*malloc)(size_t);
  void *(*calloc)(size_t, size_t);
  void *(*memalign)(size_t, size_t);
  void *(*realloc)(void *, size_t);
  void (*free)(void *);
  size_t (*usableSize)(const void *);
};
os::Sealed<Functions> host;

template <class Function> void find(Function *&function, os::SymbolName name) {
  function = reinterpret_cast<Function *>(os::findFirst(name));
}

void *allocate(const Request &request) {
  if (request.alignment > heap::kMinAlignment)
    return host->memalign(request.alignment, request.size);
  return request.zeroed ? host->calloc(1, request.size) : host->malloc(request.size);
}

} // namespace

Backend start() {
  find(host.value.malloc, "malloc");
  find(host.value.calloc, "calloc");
  find(host.value.memalign, "memalign");
  find(host.value.realloc, "realloc");
  find(host.value.free, "free");
  find(host.value.usableSize, "malloc_usable_size");
  host.seal();
  return {allocate,
          [](void *block, report::Caller) { host->free(block); },
          [](void *block, size_t size, report::Caller) { return host->realloc(block, size); },
          host->usableSize,
          [] {},
          [](bool) {}};
}

} // namespace secheap::backend::host
