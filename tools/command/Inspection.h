// What `secheap check` has found out about one file or process.
#pragma once

#include "Elf.h"

namespace secheap::command {

struct Inspection {
  std::string Runtime = "none";
  std::string Objection;   ///< Why SecHeap does not serve it. Empty if it does.
  Words Unenforced;        ///< Why mistakes pass all the same.
  Words Remarks;           ///< Limits that do not fail it.
  size_t Suppressions = 0; ///< Lines in force.
  ModuleSources Sources;
  bool IsStatic = false;
  bool IsLibrary = false;
  bool HasCallsOff = false;
};

/// These throw an Error if they cannot tell.
Inspection inspectFile(const std::string &Path);
Inspection inspectProcess(const std::string &Id);

} // namespace secheap::command
