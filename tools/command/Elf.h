// What an ELF file says about SecHeap. The file may be damaged, or made to mislead.
#pragma once

#include "ElfReader.h"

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
  bool IsSupported = false; ///< It is for x86-64 or AArch64. If not, nothing else is filled in.
  bool IsForThisMachine = false;
  bool HasRuntime = false;
  bool ExportsMalloc = false;
  bool IsLibc = false;
  bool IsForMusl = false;
  bool Recovers = false;    ///< It was linked with -fsanitize-recover=secheap.
  bool SetsOptions = false; ///< It exports __secheap_default_options.
  Words Needed;
  std::vector<Source> Sources;
};

/// Whether a runtime of any version has left it.
bool marksRuntime(const Note &Left);

/// Adds what the notes say.
void readNotes(const std::vector<Note> &Notes, ElfFile &Into);

/// A file that may give names to the frames of a module.
struct SymbolFile {
  std::string BuildId; ///< In hex.
  bool HasSymbolTable = false;
};

// These give nothing if it is no ELF file, and throw an Error if it cannot be read, or is damaged.
std::optional<ElfFile> readElf(const std::string &Path);
std::optional<SymbolFile> readSymbolFile(const std::string &Path);

} // namespace secheap::command
