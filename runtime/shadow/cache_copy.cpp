#include "shadow/cache_copy.h"

#include "os/threads.h"

namespace secheap::shadow::glibc {
namespace {

SECHEAP_SEALED os::Sealed<void (*)(Damage, const char *)> reportAtEnd = {};
os::ThreadKey endKey;

SECHEAP_THREAD_LOCAL bool hasAttached;

// A mapping of its own needs no lock, which a fork would have to take.
size_t mappedBytes() { return alignUp(sizeof(CacheCopy), os::pageSize()); }

} // namespace

SECHEAP_THREAD_LOCAL CacheCopy *CacheCopy::own;

void CacheCopy::start(void (*report)(Damage, const char *)) {
  reportAtEnd.value = report;
  endKey.prepare(detach);
}

CacheCopy *CacheCopy::attach() {
  if (hasAttached)
    return nullptr;
  hasAttached = true; // First, since setting the key may allocate.
  // Without the key, every thread would leave its copy behind.
  const bool hasKey = endKey.prepare(detach);
  if (!hasKey && !os::isAlone())
    return nullptr;
  auto *copy = pointerTo<CacheCopy>(
      os::mapAligned(mappedBytes(), os::pageSize(), os::Protection::ReadWrite));
  if (copy && hasKey)
    endKey.set(copy);
  return own = copy;
}

// glibc is about to follow every link.
void CacheCopy::detach(void *copy) {
  own = nullptr;
  auto *self = static_cast<CacheCopy *>(copy);
  for (size_t bin = 0; bin < kCacheBins && cacheHeads(); bin++)
    if (const Damage damage = self->verify(bin))
      reportAtEnd.value(damage, "pthread_exit");
  os::unmap(addressOf(copy), mappedBytes());
}

Damage CacheCopy::verify(size_t bin) {
  // A call that glibc made for itself may have changed the head.
  if (const Damage damage = follow(bin))
    return damage;
  if (counts[bin] == 0 && blocks[bin][0] != 0)
    return renew(bin);
  for (size_t place = counts[bin]; place != 0; place--)
    if (SECHEAP_UNLIKELY(probed->cacheLinkOf(blocks[bin][place]) != blocks[bin][place - 1]))
      return {"a link in the tcache has changed", blocks[bin][place]};
  return {};
}

Damage CacheCopy::followAll() {
  constexpr size_t kAtOnce = 8;
  const uintptr_t *now = cacheHeads();
  for (size_t first = 0; first < kCacheBins; first += kAtOnce) {
    uintptr_t changed = 0;
    for (size_t bin = first; bin < first + kAtOnce; bin++)
      changed |= now[bin] ^ heads[bin];
    for (size_t bin = first; changed != 0 && bin < first + kAtOnce; bin++)
      if (const Damage damage = follow(bin))
        return damage;
  }
  return {};
}

Damage CacheCopy::renew(size_t bin) {
  blocks[bin][counts[bin] = 0] = 0;
  return absorb(bin);
}

// Takes in the blocks that lie before the head that it knows.
Damage CacheCopy::absorb(size_t bin) {
  uintptr_t found[kDepth];
  size_t count = 0;
  uintptr_t block = heads[bin] = cacheHeads()[bin];
  for (; block != top(bin, 0) && block != 0 && count < kDepth; block = probed->cacheLinkOf(block)) {
    if (shadow::index::Block live = {}; block % 16 != 0 || shadow::index::find(block, live) ||
                                        cacheBinOf(Chunk::of(block).size()) != bin)
      return {"the tcache holds something that is no free chunk of its size", block};
    found[count++] = block;
  }
  if (block != top(bin, 0))
    blocks[bin][counts[bin] = 0] = block;
  if (const size_t kept = kDepth - count; counts[bin] > kept) {
    for (size_t place = 0; place <= kept; place++)
      blocks[bin][place] = blocks[bin][place + counts[bin] - kept];
    counts[bin] = kept;
  }
  while (count != 0)
    blocks[bin][++counts[bin]] = found[--count];
  return {};
}

} // namespace secheap::shadow::glibc
