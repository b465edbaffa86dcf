// What an ELF file says about SecHeap. The file may be damaged, or made to mislead.
#pragma once

#include "Terminal.h"

#include <optional>

namespace secheap::command {

/// From the note that the pass leaves in each object.
struct Source {
  std::string Name;
  std::string Level;
  bool StrictFields = false;
};

struct ElfFile {
  enum class Kind : unsigned char { Program, StaticProgram, Library, Object };

  Kind What = Kind::Object;
  bool IsForThisMachine = false;
  bool HasRuntime = false;
  bool ExportsMalloc = false;
  bool IsLibc = false;
  std::string BuildId;
  Words Needed;
  std::vector<Source> Sources;
};

/// Nothing if it is no ELF file; only IsForThisMachine for one that is not 64-bit. Throws an Error
/// if it cannot be read, or is damaged.
std::optional<ElfFile> readElf(const std::string &Path);

} // namespace secheap::command
