// The cold function of the inline checks: see secheap/inline_abi.h.
#include "base/bits.h"
#include "checks/access.h"

using namespace secheap;

extern "C" SECHEAP_EXPORT void __secheap_check_v2(const void *origin, const void *pointer,
                                                  const abi::v2::Group *group, unsigned helpers) {
  checks::judgeGroup(*group, addressOf(origin), addressOf(pointer), helpers);
}
