#include "checks/query.h"
#include "checks/records.h"

#define SECHEAP_FAMILY "secheap/calls/system.def"
#include "entry/define_calls.h"
