// Finds and starts other programs. No shell sees their arguments.
#pragma once

#include "Strings.h"

namespace secheap::command {

/// As execvp would. Empty if there is none.
std::string findProgram(const std::string &Name);

/// What a script's first line names. Empty for any other file.
std::string interpreterOf(const std::string &Path);

/// Ends with null, and is valid while \p Command is.
std::vector<char *> argumentVector(const Words &Command);

struct Finished {
  int Status; ///< As waitpid gives it.
  std::string Output;
};

/// Collects standard output, and standard error if \p WithErrors.
Finished runToEnd(const Words &Command, bool WithErrors);

} // namespace secheap::command
