// The functions of secheap.h that allocate, or look at the whole heap.
#include "defences/defences.h"
#include "defences/inspect.h"
#include "entry/allocate.h"
#include "entry/api.h"
#include "map/metadata.h"
#include "server/server.h"
#include "shadow/index.h"
#include "shadow/shadow.h"

#include <errno.h>
#include <stdlib.h>

using namespace secheap;
using bind::process;

namespace {

// Null unless another copy has the heap.
const bind::Copy *otherCopy() {
  bind::ensureStarted();
  return process->heapOwner;
}

void *allocateIn(secheap_heap *handle, size_t size, size_t alignment, bool zeroed,
                 report::Caller caller) {
  heap::Arena *home = handle ? defences::findIsolated(addressOf(handle), caller) : nullptr;
  return entry::allocateSlowly(
      {size, max(alignment, heap::kMinAlignment), zeroed, map::Family::Malloc, false, home});
}

// After the program's own destructors.
__attribute__((destructor(102))) void checkAtExit() {
  defences::checkAtExit();
  server::settleFrees("exit");
}

} // namespace

size_t secheap_own_malloc_batch(size_t size, size_t count, void **blocks) {
  const bool own = process->ownsMalloc;
  size_t made = 0;
  for (; made < count; made++) {
    blocks[made] = own ? entry::allocate(size) : malloc(size);
    if (!blocks[made])
      break;
  }
  return made;
}

void secheap_own_free_batch(void *const *blocks, size_t count) {
  const bool own = process->ownsMalloc;
  for (size_t index = 0; index < count; index++) {
    if (own)
      entry::release(blocks[index], {"secheap_free_batch"});
    else
      free(blocks[index]);
  }
}

secheap_heap *secheap_own_heap_create() {
  if (const bind::Copy *other = otherCopy())
    return other->heap_create();
  const bool hasHeap = process->ownsMalloc && !shadow::isInUse();
  const heap::Handle handle = hasHeap ? heap::createIsolated() : 0;
  if (handle == 0)
    errno = hasHeap ? ENOMEM : ENOTSUP;
  return pointerTo<secheap_heap>(handle);
}

void *secheap_own_heap_malloc(secheap_heap *heap, size_t size) {
  if (process->heapOwner)
    return process->heapOwner->heap_malloc(heap, size);
  return allocateIn(heap, size, 1, false, {"secheap_heap_malloc"});
}

void *secheap_own_heap_calloc(secheap_heap *heap, size_t count, size_t size) {
  if (process->heapOwner)
    return process->heapOwner->heap_calloc(heap, count, size);
  return allocateIn(heap, saturatingMultiply(count, size), 1, true, {"secheap_heap_calloc"});
}

void *secheap_own_heap_aligned_alloc(secheap_heap *heap, size_t alignment, size_t size) {
  if (process->heapOwner)
    return process->heapOwner->heap_aligned_alloc(heap, alignment, size);
  if (isPowerOfTwo(alignment))
    return allocateIn(heap, size, alignment, false, {"secheap_heap_aligned_alloc"});
  errno = EINVAL;
  return nullptr;
}

void secheap_own_heap_destroy(secheap_heap *heap) {
  if (process->heapOwner)
    process->heapOwner->heap_destroy(heap);
  else if (heap)
    defences::destroyIsolated(addressOf(heap));
}

void secheap_own_get_stats(secheap_stats *stats, size_t size) {
  if (const bind::Copy *other = otherCopy())
    return other->get_stats(stats, size);
  const heap::Usage usage = heap::measureUsage();
  const shadow::index::Totals shadowed = shadow::index::measure();
  const secheap_stats all = {usage.smallBlocks + usage.largeBlocks + shadowed.blocks,
                             usage.smallBytes + usage.largeBytes + shadowed.bytes,
                             usage.largeBlocks,
                             usage.slabBytes,
                             usage.idleBytes,
                             usage.mappedBytes,
                             map::metadataBytes() + shadowed.indexBytes,
                             usage.markers + usage.fences,
                             usage.missingGuards};
  // The program may have been built with an older header, or a newer one.
  for (size_t index = 0; index < size; index++)
    storeTo<char>(addressOf(stats) + index,
                  index < sizeof all ? loadFrom<char>(addressOf(&all) + index) : '\0');
}

size_t secheap_own_check_heap() {
  if (const bind::Copy *other = otherCopy())
    return other->check_heap();
  server::settleFrees("secheap_check_heap");
  return defences::checkEveryBlock({"secheap_check_heap"});
}

void secheap_own_purge() {
  if (const bind::Copy *other = otherCopy())
    return other->purge();
  defences::trim(true, {"__sanitizer_purge_allocator"});
}

int secheap_own_install_hooks(bind::MallocHook onMalloc, bind::FreeHook onFree) {
  const bind::Copy *other = otherCopy();
  return other ? other->install_hooks(onMalloc, onFree) : bind::installHooks(onMalloc, onFree);
}

SECHEAP_HEAP_API(SECHEAP_EXPORT_API)
