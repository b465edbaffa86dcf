#include "checks/judged.h"
#include "checks/query.h"
#include "checks/records.h"
#include "checks/requests.h"

#define SECHEAP_FAMILY "secheap/calls/threads.def"
#include "entry/define_calls.h"
