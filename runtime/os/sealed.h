// The runtime's configuration: its options, its keys and every function pointer that it keeps. The
// linker gathers all of it in one section, which start-up makes read-only whatever the options.
#pragma once

#include "os/lock.h"

// Stands before the definition of each Sealed.
#define SECHEAP_SEALED __attribute__((section("secheap_sealed")))

namespace secheap::os {

// One part of the configuration. After start-up its value may change only under an Unsealed.
template <class T> struct Sealed {
  T value;

  const T *operator->() const { return &value; }
};

// Ends start-up. False if the kernel refuses.
bool sealConfiguration();
bool isConfigurationSealed();

// Makes the configuration writable for as long as it lives. One thread has it so at a time.
class Unsealed {
public:
  Unsealed();
  ~Unsealed();
  Unsealed(const Unsealed &) = delete;
  Unsealed &operator=(const Unsealed &) = delete;

  // False if the kernel refused, and nothing may be written.
  explicit operator bool() const { return isWritable; }

private:
  bool isWritable;
};

// It comes after every other lock.
void visitSealLock(LockVisitor visit);

} // namespace secheap::os
