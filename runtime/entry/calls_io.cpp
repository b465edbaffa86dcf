#include "checks/indirect.h"
#include "checks/query.h"
#include "checks/stream.h"
#include "checks/value_result.h"

#define SECHEAP_FAMILY "secheap/calls/io.def"
#include "entry/define_calls.h"
