#include "checks/members.h"
#include "checks/query.h"
#include "checks/requests.h"
#include "checks/trial.h"

#define SECHEAP_FAMILY "secheap/calls/ipc.def"
#include "entry/define_calls.h"
