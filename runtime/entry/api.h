// This copy's definitions of the lookups in secheap.h.
#pragma once

#include "base/compiler.h"

extern "C" {
SECHEAP_HIDDEN ptrdiff_t secheap_own_range(const void *p);
SECHEAP_HIDDEN void *secheap_own_base(const void *p);
}
