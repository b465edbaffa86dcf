#include "entry/standing.h"

#include "entry/api.h"
#include "entry/malloc.h"
#include "entry/start.h"
#include "os/module.h"

#include <malloc.h>

using secheap::entry::Copy;

// NOLINTNEXTLINE(misc-use-internal-linkage): the note names it.
extern "C" SECHEAP_HIDDEN __attribute__((used))
const Copy secheap_copy = {secheap::entry::ensureStarted,
                           {secheap_own_malloc, secheap_own_calloc, secheap_own_memalign,
                            secheap_own_realloc, secheap_own_free, secheap_own_malloc_usable_size},
#define SECHEAP_API_ADDRESS(name, ...) secheap_own_##name,
                           SECHEAP_API(SECHEAP_API_ADDRESS)};

// A note, unlike a symbol, is there however the module was linked or stripped.
#define SECHEAP_QUOTE(text) #text
#define SECHEAP_NOTE(type)                                                                         \
  asm(".pushsection .note.secheap, \"a\", %note\n"                                                 \
      ".balign 4\n"                                                                                \
      ".long 8, 4, " SECHEAP_QUOTE(type) "\n"                                                      \
                                         ".asciz \"SecHeap\"\n"                                    \
                                         ".long secheap_copy - .\n"                                \
                                         ".popsection")
SECHEAP_NOTE(SECHEAP_NOTE_TYPE);

namespace secheap::entry {
namespace {

constexpr os::SymbolName kMalloc = "malloc";

struct Copies {
  const Copy *first = nullptr;
  const Copy *heapOwner = nullptr; // The first whose malloc a lookup can reach.
  bool isReachable = false;        // Whether this copy's is one of those.
};

Copies findCopies() {
  Copies found;
  bool pastLibc = false;
  os::forEachModule([&](const os::Module &module) {
    pastLibc = pastLibc || os::isLibc(module);
    const bool isOurs = os::holdsRuntime(module);
    const auto *copy = isOurs ? &secheap_copy : static_cast<const Copy *>(module.runtimeCopy());
    // A version script or --exclude-libs may have hidden the archive's symbols.
    const bool isReachable = copy && !pastLibc && module.find(kMalloc);
    if (!found.first)
      found.first = copy;
    if (!found.heapOwner && isReachable)
      found.heapOwner = copy;
    if (isOurs)
      found.isReachable = isReachable;
    return found.first && pastLibc;
  });
  return found;
}

// If so, a wrapper found glibc's malloc before the runtime started, and will keep calling it.
bool hasAllocated(const os::Module &libc) {
  auto *describe = reinterpret_cast<struct mallinfo (*)()>(libc.addressOf("mallinfo"));
  if (!describe)
    return false;
  const struct mallinfo heap = describe();
  return heap.arena != 0 || heap.hblks != 0;
}

} // namespace

Standing findStanding() {
  const os::Module libc = os::Module::libc();
  if (libc.empty())
    return {isOwnMalloc(reinterpret_cast<void *>(&malloc)) ? Standing::Owner : Standing::Behind};
  if (isOwnMalloc(os::findFirst(kMalloc)))
    return {Standing::Owner};

  const Copies copies = findCopies();
  if (copies.heapOwner == &secheap_copy) {
    if (hasAllocated(libc))
      return {Standing::Guest, true, nullptr, backend::host::functionsOf(libc)};
    return {Standing::Behind};
  }
  if (!copies.heapOwner)
    return {Standing::Guest, copies.first == &secheap_copy, nullptr,
            backend::host::functionsOfProcess()};
  copies.heapOwner->start();
  // A wrapper may be what calls a reachable copy, so the process's malloc would lead in a circle.
  return {Standing::Guest, false, copies.heapOwner,
          copies.isReachable ? copies.heapOwner->heap : backend::host::functionsOfProcess()};
}

} // namespace secheap::entry
