// The checks of functions in their old versions.
#include "checks/members.h"
#include "checks/query.h"

using namespace secheap;

#define SECHEAP_CHECKED_IN_OLD_VERSION(name, result, parameters, rule)                             \
  extern "C" result secheap_checked_old_##name(SECHEAP_PARAMETERS parameters) {                    \
    if (!options->check_calls)                                                                     \
      return os::libc->old_##name(SECHEAP_ARGUMENTS parameters);                                   \
    return checks::rule::run<checks::rows::name##Row>({}, os::libc->old_##name,                    \
                                                      SECHEAP_ARGUMENTS parameters);               \
  }
#include "secheap/calls/old_versions.def"
