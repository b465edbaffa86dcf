// For a helper that needs no privilege, and would otherwise keep those that its program gives up.
#pragma once

namespace secheap::os {

// Gives up every capability of a process's only thread. If those allow it, it first leaves its
// groups and takes ids that no user has; if not, it keeps one of its own. A process that has
// nothing to give up makes no call that a filter is likely to forbid. Returns 0 or -errno.
long giveUpPrivileges();

} // namespace secheap::os
