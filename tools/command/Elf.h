// What an ELF file says about SecHeap. The file may be damaged, or made to mislead.
#pragma once

#include "Terminal.h"

#include <cstdint>
#include <optional>

namespace secheap::command {

/// From the note that the pass leaves in each object.
struct Source {
  std::string Name;
  std::string Level;
  bool StrictFields = false;
  bool HasCode = true; ///< A file of data alone is the same at every level.
};

/// Each with the path of its module.
using ModuleSources = std::vector<std::pair<std::string, Source>>;

struct ElfFile {
  enum class Kind : unsigned char { Program, StaticProgram, Library, Object };

  Kind What = Kind::Object;
  bool IsForThisMachine = false;
  bool HasRuntime = false;
  bool ExportsMalloc = false;
  bool IsLibc = false;
  bool IsForMusl = false;
  bool Recovers = false;    ///< It was linked with -fsanitize-recover=secheap.
  bool SetsOptions = false; ///< It exports __secheap_default_options.
  std::string BuildId;
  Words Needed;
  std::vector<Source> Sources;
};

struct Note {
  std::string_view Owner;
  uint32_t Type;
  std::string_view Description;

  /// Whether a runtime of any version has left it.
  bool marksRuntime() const;
};

/// The notes of a segment or a section, as far as they are whole.
std::vector<Note> splitNotes(std::string_view Bytes, uint64_t Alignment);

/// Adds what those notes say.
void readNotes(std::string_view Bytes, uint64_t Alignment, ElfFile &Into);

/// Nothing if it is no ELF file; only IsForThisMachine for one that is not 64-bit. Throws an Error
/// if it cannot be read, or is damaged.
std::optional<ElfFile> readElf(const std::string &Path);

} // namespace secheap::command
