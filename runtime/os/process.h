// Facts about the process. All of these work before libc has run its constructors.
#pragma once

#include "base/chacha.h"
#include "base/text.h"

namespace secheap::os {

int processId();

// An entry of the auxiliary vector, or 0.
uintptr_t auxiliaryValue(unsigned long type);

// Set-uid, set-gid, or with file capabilities.
bool isPrivileged();

// Null if the variable is not set.
const char *environmentValue(Text name);

// How many processors the process may use.
unsigned processorCount();

// From the kernel. For start-up only: sandboxes forbid the system calls later. Returns 0, or the
// -errno of getrandom if `key` has only the bytes that the program's stack protector shares.
long takeFreshSeed(ChaChaKey &key);

// Writes all of `text`, unless the descriptor fails.
void writeAll(int descriptor, Text text);

// For a program that was linked wrongly, in which nothing else can be relied on.
[[noreturn]] void refuseToStart(Text line);

} // namespace secheap::os
