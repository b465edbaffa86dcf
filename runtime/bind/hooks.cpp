#include "bind/hooks.h"

#include "bind/process.h"

extern "C" {
SECHEAP_EXPORT __attribute__((weak)) void __sanitizer_malloc_hook(const volatile void *, size_t);
SECHEAP_EXPORT __attribute__((weak)) void __sanitizer_free_hook(const volatile void *);
SECHEAP_EXPORT __attribute__((weak)) int __sanitizer_ignore_free_hook(const volatile void *);
}

namespace secheap::bind {
namespace {

constexpr int kMostHooks = 5; // As in compiler-rt.

struct Installed {
  Atomic<int> count; // Storing it releases the hooks.
  MallocHook onMalloc[kMostHooks];
  FreeHook onFree[kMostHooks];
};

SECHEAP_SEALED os::Sealed<Installed> installed;

} // namespace

Atomic<bool> anyHooks;

bool hasLinkedHooks() {
  anyHooks.store(__sanitizer_malloc_hook || __sanitizer_free_hook || __sanitizer_ignore_free_hook);
  return hasHooks();
}

int installHooks(MallocHook onMalloc, FreeHook onFree) {
  if (!onMalloc || !onFree || !shutGates())
    return 0;
  const os::Unsealed unsealed;
  const int count = installed->count.load();
  if (count == kMostHooks || !unsealed)
    return 0;
  installed.value.onMalloc[count] = onMalloc;
  installed.value.onFree[count] = onFree;
  installed.value.count.release(count + 1);
  anyHooks.store(true);
  return count + 1;
}

void runMallocHooks(void *block, size_t size) {
  if (__sanitizer_malloc_hook)
    __sanitizer_malloc_hook(block, size);
  for (int index = 0; index < installed->count.acquire(); index++)
    installed->onMalloc[index](block, size);
}

bool runFreeHooks(void *block, bool mayIgnore) {
  if (mayIgnore && __sanitizer_ignore_free_hook && __sanitizer_ignore_free_hook(block) != 0)
    return false;
  if (__sanitizer_free_hook)
    __sanitizer_free_hook(block);
  for (int index = 0; index < installed->count.acquire(); index++)
    installed->onFree[index](block);
  return true;
}

} // namespace secheap::bind
