#include "checks/bytes.h"
#include "checks/short_copy.h"

#define SECHEAP_FAMILY "secheap/calls/memory.def"
#include "entry/define_calls.h"
