// The module that holds an instruction. Nothing here takes a lock.
#pragma once

#include "os/segments.h"

#include <link.h>

namespace secheap::os {

inline constexpr char kOwnProgram[] = "/proc/self/exe";

struct Code {
  uintptr_t bias;
  const char *path;     // Empty for the program.
  uintptr_t frameIndex; // .eh_frame_hdr, or 0.
  uintptr_t start;      // Of a library's first segment.

  static Code of(const Segments &segments, const char *path);

  bool isProgram() const { return path[0] == '\0'; }
  // False for all that dlclose could unload, and for some others.
  bool isPermanent() const;
  Segments segments() const;
  // The raw bytes; empty if it has none.
  Text buildId() const { return segments().note("GNU", NT_GNU_BUILD_ID); }
};

bool findCode(uintptr_t address, Code &code);

// The same for a variable, and without a system call. Before glibc 2.35 it finds only the modules
// that are permanent.
bool findData(uintptr_t address, Code &code);

// NOLINTBEGIN(*-reserved-identifier, *-identifier-naming): the linker defines these.
extern "C" SECHEAP_HIDDEN __attribute__((weak)) const char secheap_code_start[], secheap_code_end[];
extern "C" SECHEAP_HIDDEN const char _etext[];
// NOLINTEND(*-reserved-identifier, *-identifier-naming)

// The archive marks its code (archive.ld.in); the shared library has no other.
SECHEAP_INLINE bool isRuntimeCode(uintptr_t address) {
  if (secheap_code_start)
    return address >= addressOf(secheap_code_start) && address < addressOf(secheap_code_end);
  return address >= addressOf(__ehdr_start) && address < addressOf(_etext);
}

} // namespace secheap::os
