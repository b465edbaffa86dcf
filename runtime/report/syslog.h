// The system log, without libc's syslog(), which allocates, locks, and is the program's to set up.
#pragma once

#include "base/text.h"

namespace secheap::report {

// Returns a descriptor, or -errno.
long connectToSyslog(Text socketPath);

// Sends each line as a message of facility user and level err. Returns 0, or -errno.
long sendToSyslog(long descriptor, Text lines);

} // namespace secheap::report
