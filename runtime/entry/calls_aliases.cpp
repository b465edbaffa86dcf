#include "checks/grouped.h"
#include "checks/query.h"

#define SECHEAP_FAMILY "secheap/calls/aliases.def"
#include "entry/define_calls.h"
