// An ELF file or image, through libelf. It may be damaged, or made to mislead.
#pragma once

#include "Error.h"
#include "Strings.h"

#include <gelf.h>
#include <memory>

namespace secheap::command {

/// Its texts last as long as its reader.
struct Note {
  std::string_view Owner;
  uint32_t Type;
  std::string_view Description;
  size_t DescriptionOffset; ///< In its segment or section.
};

/// Each function throws damage() unless all that it needs is there.
class ElfReader {
public:
  /// Null if it is no ELF file. Throws an Error if it cannot be read, or is not a regular file.
  static std::unique_ptr<ElfReader> open(const std::string &Path);

  /// For bytes that start as a file does.
  explicit ElfReader(std::string Bytes);

  ElfReader(const ElfReader &) = delete;
  ElfReader &operator=(const ElfReader &) = delete;

  const GElf_Ehdr &header() const { return Header; }
  std::vector<GElf_Phdr> segments() const;
  std::vector<GElf_Shdr> sections() const;

  /// A part of the file, as an array of that type. It lasts as long as the reader.
  Elf_Data *data(uint64_t Offset, uint64_t Bytes, Elf_Type Type) const;
  std::string_view bytes(uint64_t Offset, uint64_t Count) const;

  /// Those of a segment or a section, as far as they are whole.
  std::vector<Note> notes(uint64_t Offset, uint64_t Bytes) const;

  void requireBytes(uint64_t Offset, uint64_t Count) const;
  Error damage() const { return Error(Name + " is cut short or damaged"); }

private:
  /// libelf reads from it on demand.
  struct OpenFile {
    int Descriptor = -1;
    ~OpenFile();
  };

  ElfReader() = default;
  void adopt(Elf *Begun);

  std::string Name = "a module";
  uint64_t Size = 0;
  OpenFile File;
  std::string Image;
  std::unique_ptr<Elf, int (*)(Elf *)> Handle{nullptr, elf_end};
  GElf_Ehdr Header = {};
};

} // namespace secheap::command
