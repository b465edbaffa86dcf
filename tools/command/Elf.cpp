#include "Elf.h"

#include "DynamicTable.h"

#include "os/module.h"

namespace secheap::command {
namespace {

constexpr uint32_t BuildNoteType = 0x444c4942;
constexpr uint32_t RecoverNoteType = 0x52564352; // Of tools/link/Recover.c.
#if defined(__x86_64__)
constexpr uint16_t ThisMachine = EM_X86_64;
#else
constexpr uint16_t ThisMachine = EM_AARCH64;
#endif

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

bool hasRuntimeFor(const GElf_Ehdr &Header) {
  return Header.e_ident[EI_CLASS] == ELFCLASS64 && Header.e_ident[EI_DATA] == ELFDATA2LSB &&
         (Header.e_machine == EM_X86_64 || Header.e_machine == EM_AARCH64);
}

std::vector<Note> notesOfSections(const ElfReader &File) {
  std::vector<Note> Found;
  for (const GElf_Shdr &Section : File.sections())
    if (Section.sh_type == SHT_NOTE)
      for (const Note &Each : File.notes(Section.sh_offset, Section.sh_size))
        Found.push_back(Each);
  return Found;
}

void readSegments(const ElfReader &File, ElfFile &Into) {
  bool HasLoader = false;
  bool IsProgram = File.header().e_type == ET_EXEC;
  for (const GElf_Phdr &Segment : File.segments()) {
    if (Segment.p_type == PT_LOAD)
      File.requireBytes(Segment.p_offset, Segment.p_filesz);
    if (Segment.p_type == PT_INTERP) {
      HasLoader = true;
      Into.IsForMusl |= textOf(File.bytes(Segment.p_offset, Segment.p_filesz)).contains("ld-musl-");
    }
    if (Segment.p_type == PT_NOTE)
      readNotes(File.notes(Segment.p_offset, Segment.p_filesz), Into);
    // A file of debug information has the segment, but not its contents.
    if (Segment.p_type != PT_DYNAMIC || Segment.p_filesz == 0)
      continue;
    const DynamicTable Table(File, Segment);
    IsProgram |= Table.IsPositionIndependentProgram;
    Into.Needed = Table.Needed;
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

bool marksRuntime(const Note &Left) {
  return Left.Owner == "SecHeap" && Left.Type >> 16 == SECHEAP_NOTE_TYPE >> 16;
}

void readNotes(const std::vector<Note> &Notes, ElfFile &Into) {
  for (const Note &Each : Notes) {
    if (Each.Owner == "SecHeap" && Each.Type == BuildNoteType)
      Into.Sources.push_back(parseSource(Each.Description));
    else if (Each.Owner == "SecHeap" && Each.Type == RecoverNoteType)
      Into.Recovers = true;
    else if (marksRuntime(Each))
      Into.HasRuntime = true;
  }
}

std::optional<ElfFile> readElf(const std::string &Path) {
  const std::unique_ptr<ElfReader> File = ElfReader::open(Path);
  if (!File)
    return std::nullopt;
  ElfFile Found;
  Found.IsSupported = hasRuntimeFor(File->header());
  Found.IsForThisMachine = Found.IsSupported && File->header().e_machine == ThisMachine;
  if (!Found.IsSupported)
    return Found;
  if (File->header().e_type == ET_REL)
    readNotes(notesOfSections(*File), Found);
  else
    readSegments(*File, Found);
  return Found;
}

std::optional<SymbolFile> readSymbolFile(const std::string &Path) {
  const std::unique_ptr<ElfReader> File = ElfReader::open(Path);
  if (!File)
    return std::nullopt;
  SymbolFile Found;
  // Not by the segments, which in a file of debug information may be those of its program.
  for (const GElf_Shdr &Section : File->sections())
    Found.HasSymbolTable |= Section.sh_type == SHT_SYMTAB;
  for (const Note &Each : notesOfSections(*File))
    if (Each.Owner == "GNU" && Each.Type == NT_GNU_BUILD_ID)
      Found.BuildId = FixedText<129>().inHex(textOf(Each.Description)).terminated();
  return Found;
}

} // namespace secheap::command
