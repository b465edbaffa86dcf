// The end of a process that has made a mistake, and what a debugger or a crash handler meets then.
#pragma once

#include "base/text.h"

namespace secheap::report {

// Leaves the words in glibc's __abort_msg, where gdb and crash reporters look for them.
void leaveAbortMessage(Text words);

// abort(), in a frame that isInCrashHandler() knows.
[[noreturn]] void abortForError();

// Whether this thread runs a handler of the SIGABRT that an error has led to.
bool isInCrashHandler();

// Whether any frame of this thread is that function's.
bool isCalledFrom(uintptr_t function);

} // namespace secheap::report
