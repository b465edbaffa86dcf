#include "checks/query.h"
#include "checks/receive.h"
#include "checks/records.h"
#include "checks/requests.h"

#define SECHEAP_FAMILY "secheap/calls/system.def"
#include "entry/define_calls.h"
