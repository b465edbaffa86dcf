// A module's file, for the parts that are not loaded. Its contents are not trusted.
#pragma once

#include "base/text.h"

#include <elf.h>

namespace secheap::os {

class ElfFile {
public:
  // A file that cannot be read has no sections.
  explicit ElfFile(const char *path);
  ~ElfFile();
  ElfFile(const ElfFile &) = delete;
  ElfFile &operator=(const ElfFile &) = delete;

  bool empty() const { return sectionCount == 0; }
  const Elf64_Shdr *section(Text name) const;
  Text buildId() const;

  // The function around an address as it was linked, or nothing.
  Text functionAt(uintptr_t address) const;
  // Its address as it was linked, or 0.
  uintptr_t variableNamed(Text name) const;

private:
  struct Symbol {
    Text name;
    uintptr_t address = 0;
  };

  template <class Wanted> Symbol findSymbol(unsigned type, Wanted wanted) const;
  Text contentsOf(size_t index) const;
  Text stringAt(size_t table, size_t offset) const;

  Text bytes;
  const Elf64_Shdr *sections = nullptr;
  size_t sectionCount = 0;
  size_t sectionNames = 0;
};

} // namespace secheap::os
