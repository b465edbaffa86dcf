// Which program a report comes from, and on which host.
#pragma once

#include "os/code.h"

namespace secheap::report {

// At start-up, since a sandbox may forbid asking later.
void noteHostName();
Text hostName();

// The program's file as the kernel has it, or as it was started where there is no /proc. The
// caller has the turn.
void addProgramPath(TextBuffer &out);

// Where the module's symbols are. The program's stay there when its file is replaced.
const char *pathToOpen(const os::Code &code);

// Makes no system call, so a program has the name by which it was started.
Text fileNameOf(const os::Code &code);

} // namespace secheap::report
