#include "checks/declared.h"

#define SECHEAP_FAMILY "secheap/calls/io.def"
#include "entry/define_calls.h"
