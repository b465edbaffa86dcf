// The cold functions of the inline checks: see secheap/inline_abi.h.
#include "base/bits.h"
#include "checks/access.h"

using namespace secheap;

extern "C" SECHEAP_EXPORT void __secheap_check_v2(const void *origin, const void *pointer,
                                                  const abi::v2::Group *group) {
  checks::judgeGroup(*group, addressOf(origin), addressOf(pointer),
                     report::unwind::Registers::ofCaller());
}

extern "C" SECHEAP_EXPORT void __secheap_check_within_v2(uintptr_t start, const void *pointer,
                                                         const abi::v2::Group *group,
                                                         size_t bytes) {
  checks::judgeGroupWithin(*group, {start, start + bytes}, addressOf(pointer));
}
