#include "checks/print_into.h"
#include "checks/scan.h"

#define SECHEAP_FAMILY "secheap/calls/format.def"
#include "entry/define_calls.h"
