// Gives the frames of a stack their modules, names and lines.
#pragma once

#include "base/text.h"
#include "report/stack.h"

namespace secheap::report {

// What is not known is empty or 0. The texts last only as long as the visit.
struct Frame {
  uintptr_t pc, offset;
  const char *module;
  Text buildId, function, file; // the build id is in hex
  unsigned line;
};

// Distributions name LLVM's tools with their version. These are looked for.
inline constexpr unsigned kOldestLlvm = 11, kNewestLlvm = 30;

// False if there is none, or none may be started.
bool findSymbolizer(TextBuffer &path);

// Visits inlined frames too. Without tools no process is started, and names come from the
// modules' symbol tables only.
void symbolize(const Stack &stack, bool withTools, void (*visit)(const Frame &, void *),
               void *context);

} // namespace secheap::report
