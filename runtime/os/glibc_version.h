// Reads what gnu_get_libc_version returns.
#pragma once

#include "base/text.h"

namespace secheap::os {

// 36 for "2.36" and for "2.36.9000".
constexpr unsigned minorVersionIn(Text version) {
  unsigned minor = 0;
  for (const char digit : version.from(2).first(version.from(2).find('.')))
    minor = minor * 10 + (digit - '0');
  return minor;
}

} // namespace secheap::os
