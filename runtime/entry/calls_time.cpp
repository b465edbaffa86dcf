#include "checks/judged.h"
#include "checks/query.h"
#include "checks/requests.h"

#define SECHEAP_FAMILY "secheap/calls/time.def"
#include "entry/define_calls.h"
