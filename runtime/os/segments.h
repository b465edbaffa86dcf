// The segments of a loaded ELF object, and the notes in them.
#pragma once

#include "base/range.h"
#include "base/text.h"

#include <elf.h>

namespace secheap::os {

class Segments {
public:
  Segments() = default;
  Segments(uintptr_t loadBias, const Elf64_Phdr *programHeaders, size_t programHeaderCount)
      : base(loadBias), headers(programHeaders), count(programHeaderCount) {}

  // Of the object whose first page is at `start`. Empty if that has no ELF header.
  static Segments at(uintptr_t start);
  static Segments ofProgram(uintptr_t loadBias);
  // Of the module that holds the runtime.
  static Segments own();

  bool empty() const { return count == 0; }
  uintptr_t bias() const { return base; }

  // The PT_LOAD segment that holds `address`, or null.
  const Elf64_Phdr *segmentAt(uintptr_t address) const;
  const Elf64_Phdr *segmentOfType(uint32_t type) const;

  Range rangeOf(const Elf64_Phdr &segment) const {
    return {base + segment.p_vaddr, base + segment.p_vaddr + segment.p_memsz};
  }
  // From the first PT_LOAD segment to the last, with the gaps between them.
  Range extent() const;
  size_t gapBytes() const;
  // Whether any PT_LOAD segment does.
  bool meets(Range range) const;

  // The contents of the first such note. Empty if there is none.
  Text note(Text owner, uint32_t type) const;

private:
  const Elf64_Phdr *begin() const { return headers; }
  const Elf64_Phdr *end() const { return headers + count; }

  uintptr_t base = 0;
  const Elf64_Phdr *headers = nullptr;
  size_t count = 0;
};

// The same among the notes of one segment or section.
Text noteIn(Text notes, Text owner, uint32_t type);

// NOLINTNEXTLINE(*-reserved-identifier, *-identifier-naming): the linker defines it.
extern "C" SECHEAP_HIDDEN const char __ehdr_start[];

} // namespace secheap::os
