#include "os/threads.h"

#include "os/libc.h"

namespace secheap::os {
namespace {

char ownFlag;

} // namespace

SECHEAP_SEALED const char *aloneFlag = &ownFlag;

void startAlone() { ownFlag = 1; }

void noteNewThread() {
  if (ownFlag != 0) // Only a lone thread may write it.
    ownFlag = 0;
}

bool ThreadKey::prepare(void (*atEnd)(void *)) {
  if (keyPlusOne.acquire() != 0)
    return true;
  unsigned key = 0;
  if (!libc->services.pthread_key_create || libc->services.pthread_key_create(&key, atEnd) != 0)
    return false;
  keyPlusOne.compareAndSwap(0, key + 1); // The key of a thread that loses this race stays unused.
  return true;
}

void ThreadKey::set(void *value) const {
  libc->services.pthread_setspecific(keyPlusOne.load() - 1, value);
}

} // namespace secheap::os
