// The cold function of the inline checks: see secheap/inline_abi.h.
#include "base/bits.h"
#include "checks/access.h"

using namespace secheap;

extern "C" SECHEAP_EXPORT void __secheap_check_v1(const abi::Site *site, const void *origin,
                                                  const void *address, uint64_t shape) {
  checks::judgeAccess(site, addressOf(origin), addressOf(address), shape / 2, shape % 2 != 0);
}
