// Where reports, warnings and statistics go: log_path.
#pragma once

#include "base/text.h"

namespace secheap::report {

// At start-up, once the options are known and before anything is written.
void startLog();

// Keeps a copy of standard error, for output at exit: many programs close theirs before that.
void keepStandardError();

// Before the process changes its root: opens the log, to have it when its path leads nowhere.
void keepLog();

// The same before it takes this effective user id, unless that changes nothing.
void keepLogBeforeLeaving(unsigned user);

// The same before a raw system call, if it is one that does either.
void keepLogBeforeCall(int number, const uintptr_t *arguments);

// The same at start-up, if the process is root's, where no such call will be seen.
void keepLogInAdvance();

// Writes whole lines, in one piece. The caller has the turn.
void writeToLog(Text lines);

// Adds the name of an error such as -ENOENT.
TextBuffer &addFailure(TextBuffer &out, long result);

// False if a seccomp filter of the program's is known to kill for it.
bool mayLog();

} // namespace secheap::report
