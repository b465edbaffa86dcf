#include "checks/entries.h"
#include "checks/judged.h"
#include "checks/members.h"
#include "checks/query.h"
#include "checks/records.h"

#define SECHEAP_FAMILY "secheap/calls/paths.def"
#include "entry/define_calls.h"
