#include "checks/query.h"

#define SECHEAP_FAMILY "secheap/calls/terminal.def"
#include "entry/define_calls.h"
