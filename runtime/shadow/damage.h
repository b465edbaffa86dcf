// What a check of glibc's records has found.
#pragma once

#include "base/compiler.h"

namespace secheap::shadow {

struct Damage {
  const char *what = nullptr; // Null if all is well.
  uintptr_t address = 0;

  explicit operator bool() const { return what != nullptr; }
};

} // namespace secheap::shadow
