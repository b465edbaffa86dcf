// What a module tells the loader. It is found through the segments, which no stripping removes.
#pragma once

#include "ElfReader.h"

#include <set>

namespace secheap::command {

/// Its texts last as long as the reader.
struct DynamicTable {
  DynamicTable(const ElfReader &File, const GElf_Phdr &Segment);

  bool defines(std::string_view Symbol) const { return Defined.count(Symbol) != 0; }

  bool IsPositionIndependentProgram = false;
  Words Needed;
  std::set<std::string_view> Defined;
};

} // namespace secheap::command
