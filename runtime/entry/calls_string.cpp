#include "checks/declared.h"

#define SECHEAP_FAMILY "secheap/calls/string.def"
#include "entry/define_calls.h"
