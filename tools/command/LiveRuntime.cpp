#include "LiveRuntime.h"

#include "options/table.h"
#include "report/suppressions.h"
#include "server/process.h"

#include <algorithm>
#include <cstring>
#include <fstream>
#include <set>

namespace secheap::command {
namespace {

constexpr size_t MostSources = size_t{1} << 20;

struct ModuleNotes {
  ElfFile Module;
  uintptr_t Status = 0;
};

/// Empty unless a module's headers lie there. `Header` has the first bytes.
std::vector<GElf_Phdr> segmentsAt(const Memory &Process, uintptr_t Start,
                                  const std::string &Header) {
  constexpr size_t MostBytes = size_t{1} << 20;
  try {
    const GElf_Ehdr Said = ElfReader(Header).header();
    std::string Bytes(std::min(Said.e_phoff + Said.e_phnum * sizeof(GElf_Phdr), MostBytes), '\0');
    if (Process.tryRead(Start, Bytes.data(), Bytes.size()))
      return ElfReader(std::move(Bytes)).segments();
    return {};
  } catch (const Error &) {
    return {}; // A process may map any file.
  }
}

/// The notes are read from memory, since an upgrade may have replaced the file, and a process may
/// have changed its root.
ModuleNotes notesAt(const Memory &Process, uintptr_t Start) {
  std::string Header(sizeof(GElf_Ehdr), '\0');
  if (!Process.tryRead(Start, Header.data(), Header.size()))
    return {};
  const std::vector<GElf_Phdr> Segments = segmentsAt(Process, Start, Header);
  const auto First = std::find_if(Segments.begin(), Segments.end(),
                                  [](const GElf_Phdr &Each) { return Each.p_type == PT_LOAD; });
  if (First == Segments.end())
    return {};

  ModuleNotes Found;
  size_t BytesLeft = Memory::MostBytes;
  for (const GElf_Phdr &Segment : Segments) {
    if (Segment.p_type != PT_NOTE || Segment.p_filesz > BytesLeft)
      continue;
    BytesLeft -= Segment.p_filesz;
    const uintptr_t Address = Start - (First->p_vaddr - First->p_offset) + Segment.p_vaddr;
    // libelf reads notes only behind a header.
    const size_t Offset = Header.size();
    std::string Bytes = Header + std::string(Segment.p_filesz, '\0');
    if (!Process.tryRead(Address, Bytes.data() + Offset, Segment.p_filesz))
      continue;
    const ElfReader Image(std::move(Bytes));
    const std::vector<Note> Notes = Image.notes(Offset, Segment.p_filesz);
    readNotes(Notes, Found.Module);
    for (const Note &Each : Notes) {
      if (int32_t Distance = 0; marksRuntime(Each) && Each.Type == SECHEAP_STATUS_NOTE_TYPE &&
                                Each.Description.size() == sizeof Distance) {
        std::memcpy(&Distance, Each.Description.data(), sizeof Distance);
        Found.Status = Address + Each.DescriptionOffset + Distance;
      }
    }
  }
  return Found;
}

/// What a runtime that this command cannot read is. Empty if it can.
std::string mismatchOf(const entry::StatusHead &Head) {
  const std::string Version(Head.version, strnlen(Head.version, sizeof Head.version));
  if (Version != SECHEAP_VERSION)
    return "version " + Version;
  return Head.layout == entry::statusLayout() ? "" : "another build of version " + Version;
}

/// It has named itself, and has unmapped its command line with the rest of its program's memory.
bool isHeapServer(const std::string &Id) {
  std::string Name;
  return isProcessId(Id) && std::getline(std::ifstream("/proc/" + Id + "/comm"), Name) &&
         startsWith(Name, server::kNamePrefix) &&
         std::ifstream("/proc/" + Id + "/cmdline").peek() == EOF;
}

} // namespace

Words withoutHeapServers(const Words &Targets) {
  Words Others;
  std::remove_copy_if(Targets.begin(), Targets.end(), std::back_inserter(Others), isHeapServer);
  return Others.empty() ? Targets : Others;
}

LiveRuntime::LiveRuntime(const std::string &Id) : Process(Id) {
  if (isHeapServer(Id))
    throw Process.failure("it is a heap server; name the program that it serves");
  std::string Mismatch;
  std::set<std::string> Listed;
  for (const Mapping &Each : Process.mappings()) {
    if (!Each.mayStartModule() || Each.Permissions[0] != 'r')
      continue;
    const ModuleNotes Notes = notesAt(Process, Each.Start);
    if (!Notes.Module.Sources.empty() && Listed.insert(Each.Path).second)
      for (const Source &Built : Notes.Module.Sources)
        Sources.emplace_back(Each.Path, Built);
    if (Sources.size() > MostSources)
      throw Process.damage();
    if (Notes.Module.HasRuntime && Notes.Status == 0)
      Mismatch = "an older version";
    entry::StatusHead Head;
    if (Notes.Status == 0 || !Process.tryRead(Notes.Status, &Head, sizeof Head) ||
        addressOf(Head.self) != Notes.Status)
      continue;
    if (std::string Other = mismatchOf(Head); !Other.empty())
      Mismatch = Other;
    else
      consider(Process.read(pointerTo<const entry::Status>(Notes.Status)));
  }
  if (!HasHeap && !Mismatch.empty())
    throw Process.failure("its runtime is " + Mismatch +
                          ", and this command is version " SECHEAP_VERSION
                          "; restart it, or use the command that came with its runtime");
}

bool LiveRuntime::isShadowed(const entry::Status &Copy) const {
  return Process.read(Process.read(Copy.shadow).allocator) != nullptr;
}

void LiveRuntime::consider(const entry::Status &Copy) {
  IsLoaded = true;
  if (!Process.flag(Copy.isStarted) || (!Process.read(&Copy.settings->keys) && !isShadowed(Copy)))
    return;
  // dlmopen may have brought a second heap, or one that stands behind another allocator.
  if (!HasHeap || (Process.flag(Copy.ownsMalloc) && !Process.flag(Status.ownsMalloc)))
    Status = Copy;
  HasHeap = true;
}

Options LiveRuntime::options() const {
  const Options Found = Process.read(Status.options);
  for (const OptionRow &Row : kOptionRows) {
    const char *Field = reinterpret_cast<const char *>(&Found) + Row.offset;
    const bool IsValid =
        Row.type == OptionType::Path     ? strnlen(Field, kMostPathBytes + 1) <= kMostPathBytes
        : Row.type == OptionType::Choice ? Row.get(Found) < split(Row.words, "|").size()
                                         : Row.get(Found) <= Row.most;
    if (!IsValid)
      throw Process.damage();
  }
  return Found;
}

std::vector<SuppressionLine> LiveRuntime::suppressions() const {
  const report::LineCounts All = Process.read(Status.suppressionLines);
  std::vector<SuppressionLine> Found;
  size_t BytesLeft = report::kMostSuppressionBytes;
  for (const report::LineCount &Each : Process.array(All.first, All.count)) {
    // A number that came twice would make a collector refuse the metrics of every process.
    if (Each.line.empty() || Each.line.size > BytesLeft ||
        (!Found.empty() && Each.number <= Found.back().Number))
      throw Process.damage();
    BytesLeft -= Each.line.size;
    const std::vector<char> Line = Process.array(Each.line.data, Each.line.size);
    Found.push_back({Each.number, {Line.begin(), Line.end()}, Each.hits.load()});
  }
  return Found;
}

} // namespace secheap::command
