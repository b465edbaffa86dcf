// Whether the process has threads, and when one ends.
#pragma once

#include "base/atomic.h"

namespace secheap::os {

// Points to glibc's __libc_single_threaded, or to what stands in for it before glibc 2.32. It is
// part of the sealed configuration, and costs the load that the global offset table would.
extern SECHEAP_HIDDEN const char *aloneFlag;

// True only while the process has never had a second thread.
SECHEAP_INLINE bool isAlone() { return *aloneFlag != 0; }

// For start-up in an older glibc, if there is no other thread, and noteNewThread() is sure to be
// called before there is one. Otherwise the process never counts as alone there.
void startAlone();
void noteNewThread();

// Has a function called at the end of each thread that asks for it. All zeroes is an unused one.
class ThreadKey {
public:
  // Makes the key unless that is done. False if there is none left, or if the process has no
  // libpthread yet: before glibc 2.34, dlopen may bring it.
  bool prepare(void (*atEnd)(void *));

  // For a prepared key. It may allocate.
  void set(void *value) const;

private:
  Atomic<unsigned> keyPlusOne; // Storing it releases glibc's record of the key.
};

} // namespace secheap::os
