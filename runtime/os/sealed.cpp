// This file must be linked after every other that defines a Sealed.
#include "os/sealed.h"

#include "base/bits.h"
#include "os/lock.h"
#include "os/memory.h"

extern "C" SECHEAP_HIDDEN char __start_secheap_sealed[], __stop_secheap_sealed[];

namespace secheap::os {
namespace {

// Its alignment becomes the section's, so the parts before it have whole pages to themselves.
alignas(kMaxPageSize) SECHEAP_SEALED char end;

Lock lock;
bool isSealed;

bool protectAll(Protection protection) {
  const uintptr_t start = addressOf(__start_secheap_sealed);
  return protect(start, addressOf(&end) - start, protection);
}

} // namespace

bool sealConfiguration() {
  const Locked locked(lock);
  isSealed = protectAll(Protection::Read);
  return isConfigurationSealed();
}

bool isConfigurationSealed() {
  return isSealed && addressOf(__stop_secheap_sealed) == addressOf(&end) + 1;
}

Unsealed::Unsealed() {
  lock.lock();
  isWritable = !isSealed || protectAll(Protection::ReadWrite);
}

Unsealed::~Unsealed() {
  if (isSealed && isWritable)
    isSealed = protectAll(Protection::Read);
  lock.unlock();
}

void visitSealLock(LockVisitor visit) { visit(lock); }

} // namespace secheap::os
