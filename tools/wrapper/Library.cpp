// libelf cannot read the thin archives that Meson makes, and loading LLVM would slow every compile.
#include "Library.h"

#include "Arguments.h"

#include <cstdlib>
#include <cstring>
#include <fstream>

#include <ar.h>
#include <elf.h>

namespace secheap::wrapper {
namespace {

class File {
public:
  explicit File(const std::filesystem::path &Path)
      : Stream(Path, std::ios::binary), Size(std::filesystem::file_size(Path)) {}

  /// Empty unless all are there.
  template <class Item> std::vector<Item> array(uint64_t Offset, uint64_t Count) {
    if (Offset > Size || Count > (Size - Offset) / sizeof(Item))
      return {};
    std::vector<Item> Items(Count);
    Stream.seekg(static_cast<std::streamoff>(Offset));
    Stream.read(reinterpret_cast<char *>(Items.data()),
                static_cast<std::streamsize>(Count * sizeof(Item)));
    return Items;
  }

  std::string text(uint64_t Offset, uint64_t Count) {
    const std::vector<char> Bytes = array<char>(Offset, Count);
    return {Bytes.begin(), Bytes.end()};
  }

private:
  std::ifstream Stream;
  uint64_t Size;
};

/// The same marks as the runtime goes by, in bind/operators.cpp.
class Definitions {
public:
  void add(std::string_view Name) {
    HasMalloc |= Name == "malloc";
    IsCxxLibrary |= isOneOf(Name, {"_ZSt15get_new_handlerv", "_ZSt17__throw_bad_allocv"});
    for (const char *Operator : {"_Znwm", "_Znam", "_ZdlPv", "_ZdaPv"})
      HasOperator |= startsWith(Name, Operator) && isReplaceable(Name.substr(strlen(Operator)));
  }

  Library result() const {
    if (HasMalloc)
      return Library::Allocator;
    return HasOperator && !IsCxxLibrary ? Library::OwnOperators : Library::Other;
  }

private:
  /// As against a placement form, which unoptimized code defines wherever it is used.
  static bool isReplaceable(std::string_view Parameters) {
    for (const std::string_view Known : {"m", "St11align_val_t", "RKSt9nothrow_t"})
      if (startsWith(Parameters, Known))
        Parameters.remove_prefix(Known.size());
    return Parameters.empty();
  }

  bool HasMalloc = false;
  bool IsCxxLibrary = false;
  bool HasOperator = false;
};

/// The first member is the index: a big-endian count, that many offsets, and the names.
void readArchive(File &Archive, Definitions &Found) {
  const std::string Header = Archive.text(SARMAG, sizeof(ar_hdr));
  const size_t Width = startsWith(Header, "/SYM64/") ? 8 : 4;
  if (Width == 4 && !startsWith(Header, "/ "))
    return;
  const std::string Index = Archive.text(
      SARMAG + sizeof(ar_hdr), std::strtoull(&Header[offsetof(ar_hdr, ar_size)], nullptr, 10));
  uint64_t Count = 0;
  for (const unsigned char Byte : Index.substr(0, Width))
    Count = (Count << 8) | Byte;
  for (size_t At = (Count + 1) * Width; At < Index.size(); At += strlen(&Index[At]) + 1)
    Found.add(&Index[At]);
}

void readSharedLibrary(File &Shared, Definitions &Found) {
  const auto Header = Shared.array<Elf64_Ehdr>(0, 1);
  if (Header.empty() || Header[0].e_ident[EI_CLASS] != ELFCLASS64 || Header[0].e_type != ET_DYN)
    return;
  const auto Sections = Shared.array<Elf64_Shdr>(Header[0].e_shoff, Header[0].e_shnum);
  for (const Elf64_Shdr &Table : Sections) {
    if (Table.sh_type != SHT_DYNSYM || Table.sh_link >= Sections.size())
      continue;
    const Elf64_Shdr &Strings = Sections[Table.sh_link];
    const std::string Names = Shared.text(Strings.sh_offset, Strings.sh_size);
    for (const Elf64_Sym &Symbol :
         Shared.array<Elf64_Sym>(Table.sh_offset, Table.sh_size / sizeof(Elf64_Sym)))
      if (Symbol.st_shndx != SHN_UNDEF && Symbol.st_name < Names.size())
        Found.add(&Names[Symbol.st_name]);
  }
}

} // namespace

Library classifyLibrary(const std::filesystem::path &Path) {
  // Reading a pipe would take its bytes from clang.
  if (std::error_code Failure; !std::filesystem::is_regular_file(Path, Failure))
    return Library::Other;
  File Input(Path);
  Definitions Found;
  const std::string Magic = Input.text(0, SARMAG);
  if (isOneOf(Magic, {ARMAG, "!<thin>\n"}))
    readArchive(Input, Found);
  else if (startsWith(Magic, ELFMAG))
    readSharedLibrary(Input, Found);
  return Found.result();
}

} // namespace secheap::wrapper
