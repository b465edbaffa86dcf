// What is known of the seccomp filters that the program installs. Asking the kernel would be a
// system call too, which a filter may end the process for.
#pragma once

#include "base/compiler.h"

#include <initializer_list>

namespace secheap::os {

// Takes the address of a sock_fprog that is about to be installed, or null.
void noteFilter(uintptr_t program);

// False if a filter may answer any of these system calls with SIGSYS, or by ending the thread.
bool maySurvive(std::initializer_list<long> calls);

} // namespace secheap::os
