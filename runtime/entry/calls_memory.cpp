#include "checks/bytes.h"

#define SECHEAP_FAMILY "secheap/calls/memory.def"
#include "entry/define_calls.h"
