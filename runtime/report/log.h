// Where reports, warnings and statistics go: log_path.
#pragma once

#include "base/text.h"

namespace secheap::report {

// At start-up, once the options are known and before anything is written.
void startLog();

// Keeps a copy of standard error, for output at exit: many programs close theirs before that.
void keepStandardError();

// Writes whole lines, in one piece. The caller has the turn.
void writeToLog(Text lines);

// Adds the name of an error such as -ENOENT.
TextBuffer &addFailure(TextBuffer &out, long result);

// False if a seccomp filter of the program's is known to kill for it.
bool mayLog();

} // namespace secheap::report
