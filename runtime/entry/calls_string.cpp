#include "checks/convert.h"
#include "checks/iconv.h"
#include "checks/number.h"
#include "checks/string_compare.h"
#include "checks/string_copy.h"
#include "checks/string_search.h"

#define SECHEAP_FAMILY "secheap/calls/string.def"
#include "entry/define_calls.h"
