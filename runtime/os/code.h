// The module that holds an instruction. With glibc 2.35 or later this takes no lock.
#pragma once

#include "base/text.h"

#include <link.h>

namespace secheap::os {

inline constexpr char kOwnProgram[] = "/proc/self/exe";

struct Code {
  uintptr_t bias;
  const char *path;     // Empty for the program.
  uintptr_t frameIndex; // .eh_frame_hdr, or 0.
  uintptr_t start;      // Of a library's first segment.

  bool isProgram() const { return path[0] == '\0'; }
  // False for all that dlclose could unload, and for some others.
  bool isPermanent() const;
  // The raw bytes; empty if it has none.
  Text buildId() const;
};

bool findCode(uintptr_t address, Code &code);

// The build id among the notes of one segment.
Text buildIdIn(Text notes, size_t alignment);

// NOLINTBEGIN(*-reserved-identifier, *-identifier-naming): the linker defines these.
extern "C" SECHEAP_HIDDEN __attribute__((weak)) const char secheap_code_start[], secheap_code_end[];
extern "C" SECHEAP_HIDDEN const char __ehdr_start[], _etext[];
// NOLINTEND(*-reserved-identifier, *-identifier-naming)

// The archive marks its code (archive.ld.in); the shared library has no other.
SECHEAP_INLINE bool isRuntimeCode(uintptr_t address) {
  if (secheap_code_start)
    return address >= addressOf(secheap_code_start) && address < addressOf(secheap_code_end);
  return address >= addressOf(__ehdr_start) && address < addressOf(_etext);
}

} // namespace secheap::os
