#include "checks/declared.h"

#define SECHEAP_FAMILY "secheap/calls/system.def"
#include "entry/define_calls.h"
