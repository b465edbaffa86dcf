#include "Elf.h"

#include "os/module.h"

#include <cstring>
#include <filesystem>
#include <fstream>

namespace secheap::command {
namespace {

constexpr uint32_t BuildNoteType = 0x444c4942;
constexpr uint32_t RecoverNoteType = 0x52564352; // Of tools/wrapper/Recover.c.
#if defined(__x86_64__)
constexpr uint16_t ThisMachine = EM_X86_64;
#else
constexpr uint16_t ThisMachine = EM_AARCH64;
#endif

class Reader {
public:
  explicit Reader(const std::string &Name) : Path(Name) {
    std::error_code Failure;
    if (std::filesystem::is_other(Path, Failure)) // Opening a pipe would block.
      throw Error("cannot read " + Path + ": it is not a regular file");
    Size = std::filesystem::file_size(Path, Failure);
    if (Failure)
      throw Error("cannot read " + Path + ": " + Failure.message());
    Stream.open(Path, std::ios::binary);
    if (!Stream)
      throw Error(withErrno("cannot read " + Path));
  }

  uint64_t size() const { return Size; }

  std::string bytes(uint64_t Offset, uint64_t Count) {
    if (Offset > Size || Count > Size - Offset)
      throw Error(Path + " is cut short or damaged");
    std::string Found(Count, '\0');
    if (!Stream.seekg(static_cast<std::streamoff>(Offset))
             .read(Found.data(), static_cast<std::streamsize>(Count)))
      throw Error(withErrno("cannot read " + Path));
    return Found;
  }

  template <class T> std::vector<T> array(uint64_t Offset, uint64_t Count) {
    std::string Raw = bytes(Offset, std::min(Count, Size) * sizeof(T));
    std::vector<T> Found(Count);
    if (Count != 0)
      std::memcpy(Found.data(), Raw.data(), Raw.size());
    return Found;
  }

private:
  std::string Path;
  uint64_t Size;
  std::ifstream Stream;
};

Source parseSource(std::string_view Description) {
  Source Found;
  for (const std::string &Pair : split(Description, {"\0", 1})) {
    std::string Value = Pair.substr(Pair.find('=') + 1);
    if (startsWith(Pair, "source="))
      Found.Name = Value;
    else if (startsWith(Pair, "level="))
      Found.Level = Value;
    else if (startsWith(Pair, "strict-fields="))
      Found.StrictFields = Value == "1";
    else if (startsWith(Pair, "code="))
      Found.HasCode = Value != "0";
  }
  return Found;
}

std::string inHex(std::string_view Bytes) {
  std::string Digits;
  for (unsigned char Byte : Bytes)
    Digits += {"0123456789abcdef"[Byte / 16], "0123456789abcdef"[Byte % 16]};
  return Digits;
}

/// Reads only what the loader does, which no stripping removes.
class Dynamic {
public:
  Dynamic(Reader &From, const std::vector<Elf64_Phdr> &All, const Elf64_Phdr &Own)
      : File(From), Segments(All),
        Entries(From.array<Elf64_Dyn>(Own.p_offset, Own.p_filesz / sizeof(Elf64_Dyn))),
        Strings(From.bytes(offsetOf(tag(DT_STRTAB)), tag(DT_STRSZ))) {}

  uint64_t tag(int64_t Wanted) const {
    for (const Elf64_Dyn &Entry : Entries)
      if (Entry.d_tag == Wanted || Entry.d_tag == DT_NULL)
        return Entry.d_tag == Wanted ? Entry.d_un.d_val : 0;
    return 0;
  }

  Words needed() const {
    Words Names;
    for (const Elf64_Dyn &Entry : Entries)
      if (Entry.d_tag == DT_NEEDED)
        Names.push_back(stringAt(Entry.d_un.d_val));
    return Names;
  }

  bool defines(os::SymbolName Name) {
    if (tag(DT_GNU_HASH) == 0) {
      uint32_t Count = tag(DT_HASH) == 0 ? 0 : wordAt(offsetOf(tag(DT_HASH)), 1);
      for (uint32_t Index = 0; Index < Count; Index++)
        if (isDefinition(Index, Name))
          return true;
      return false;
    }
    uint64_t Table = offsetOf(tag(DT_GNU_HASH));
    uint64_t Count = wordAt(Table, 0);
    uint64_t Buckets = Table + 16 + uint64_t{8} * wordAt(Table, 2);
    for (uint32_t Index = Count == 0 ? 0 : wordAt(Buckets, Name.hash % Count); Index != 0;
         Index++) {
      if (isDefinition(Index, Name))
        return true;
      if (wordAt(Buckets, Count + Index - wordAt(Table, 1)) & 1)
        break;
    }
    return false;
  }

private:
  uint64_t offsetOf(uint64_t Address) const {
    for (const Elf64_Phdr &Segment : Segments)
      if (Segment.p_type == PT_LOAD && Address - Segment.p_vaddr < Segment.p_filesz)
        return Address - Segment.p_vaddr + Segment.p_offset;
    return 0;
  }
  uint32_t wordAt(uint64_t Offset, uint64_t Index) {
    return File.array<uint32_t>(Offset + 4 * Index, 1).front();
  }
  std::string stringAt(uint64_t Offset) const {
    return Offset < Strings.size() ? Strings.c_str() + Offset : "";
  }
  bool isDefinition(uint32_t Index, os::SymbolName Name) {
    Elf64_Sym Symbol =
        File.array<Elf64_Sym>(offsetOf(tag(DT_SYMTAB)) + Index * sizeof(Elf64_Sym), 1).front();
    return Symbol.st_shndx != SHN_UNDEF && stringAt(Symbol.st_name) == Name.text;
  }

  Reader &File;
  const std::vector<Elf64_Phdr> &Segments;
  std::vector<Elf64_Dyn> Entries;
  std::string Strings;
};

void readSegments(Reader &File, const Elf64_Ehdr &Header, ElfFile &Into) {
  auto Segments = File.array<Elf64_Phdr>(Header.e_phoff, Header.e_phnum);
  bool HasLoader = false;
  bool IsProgram = Header.e_type == ET_EXEC;
  for (const Elf64_Phdr &Segment : Segments) {
    HasLoader |= Segment.p_type == PT_INTERP;
    if (Segment.p_type == PT_INTERP && Segment.p_filesz != 0)
      Into.IsForMusl |=
          File.bytes(Segment.p_offset, Segment.p_filesz).find("ld-musl-") != std::string::npos;
    if (Segment.p_type == PT_NOTE)
      readNotes(File.bytes(Segment.p_offset, Segment.p_filesz), Segment.p_align, Into);
    // A file of debug information has the segment, but not its contents.
    if (Segment.p_type != PT_DYNAMIC || Segment.p_filesz == 0)
      continue;
    Dynamic Table(File, Segments, Segment);
    IsProgram |= (Table.tag(DT_FLAGS_1) & DF_1_PIE) != 0;
    Into.Needed = Table.needed();
    Into.ExportsMalloc = Table.defines("malloc");
    Into.IsLibc = Table.defines("gnu_get_libc_release");
    Into.IsForMusl |= Table.defines("__dls3"); // musl's loader, which can be run as a program.
    Into.Recovers |= Table.defines("__secheap_recover"); // Some were linked without the note.
    Into.SetsOptions = Table.defines("__secheap_default_options");
  }
  if (HasLoader)
    Into.What = ElfFile::Kind::Program;
  else
    Into.What = IsProgram ? ElfFile::Kind::StaticProgram : ElfFile::Kind::Library;
}

} // namespace

bool Note::marksRuntime() const {
  return Owner == "SecHeap" && Type >> 16 == SECHEAP_NOTE_TYPE >> 16;
}

std::vector<Note> splitNotes(std::string_view Bytes, uint64_t Alignment) {
  const size_t Step = Alignment == 8 ? 8 : 4;
  std::vector<Note> Found;
  for (Elf64_Nhdr Head; Bytes.size() >= sizeof Head;) {
    std::memcpy(&Head, Bytes.data(), sizeof Head);
    size_t Start = alignUp(sizeof Head + Head.n_namesz, Step);
    if (Start + Head.n_descsz > Bytes.size())
      break;
    std::string_view Owner = Bytes.substr(sizeof Head, Head.n_namesz);
    Found.push_back(
        {Owner.substr(0, Owner.find('\0')), Head.n_type, Bytes.substr(Start, Head.n_descsz)});
    Bytes.remove_prefix(std::min(Bytes.size(), alignUp(Start + Head.n_descsz, Step)));
  }
  return Found;
}

void readNotes(std::string_view Bytes, uint64_t Alignment, ElfFile &Into) {
  for (const Note &Each : splitNotes(Bytes, Alignment)) {
    if (Each.Owner == "GNU" && Each.Type == NT_GNU_BUILD_ID)
      Into.BuildId = inHex(Each.Description);
    else if (Each.Owner == "SecHeap" && Each.Type == BuildNoteType)
      Into.Sources.push_back(parseSource(Each.Description));
    else if (Each.Owner == "SecHeap" && Each.Type == RecoverNoteType)
      Into.Recovers = true;
    else if (Each.marksRuntime())
      Into.HasRuntime = true;
  }
}

std::optional<ElfFile> readElf(const std::string &Path) {
  Reader File(Path);
  if (File.size() < EI_NIDENT || File.bytes(0, SELFMAG) != ELFMAG)
    return std::nullopt;
  ElfFile Found;
  if (File.bytes(EI_CLASS, 2) != std::string{ELFCLASS64, ELFDATA2LSB})
    return Found;
  Elf64_Ehdr Header = File.array<Elf64_Ehdr>(0, 1).front();
  Found.IsForThisMachine = Header.e_machine == ThisMachine;
  if (Header.e_type != ET_REL) {
    readSegments(File, Header, Found);
    return Found;
  }
  for (const Elf64_Shdr &Section : File.array<Elf64_Shdr>(Header.e_shoff, Header.e_shnum))
    if (Section.sh_type == SHT_NOTE)
      readNotes(File.bytes(Section.sh_offset, Section.sh_size), Section.sh_addralign, Found);
  return Found;
}

} // namespace secheap::command
