#include "checks/addresses.h"
#include "checks/entries.h"
#include "checks/judged.h"
#include "checks/query.h"
#include "checks/requests.h"

#define SECHEAP_FAMILY "secheap/calls/network.def"
#include "entry/define_calls.h"
