// The judges of calls/forwarded.def. They run before the call, and never see its result.
#pragma once

#include "checks/judged.h"

namespace secheap::checks {

// error and its kin, which print as printf does.
void judgeMessage(const Call &call);

// execl and execlp, and execle, whose environment follows the null that ends the arguments.
void judgeListedArguments(const Call &call);
void judgeListedEnvironment(const Call &call);

// strfmon. How much it writes shows only afterwards, so little of the buffer is certain.
void judgeMoney(const Call &call);

// syscall, of whose requests only the installing of a seccomp filter is known.
void judgeRawCall(const Call &call);

} // namespace secheap::checks
