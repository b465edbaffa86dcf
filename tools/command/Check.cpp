// secheap check: whether SecHeap's heap serves a file or a process, and what is instrumented.
#include "Commands.h"
#include "Elf.h"
#include "Json.h"

#include "report/lapse.h"

#include <algorithm>
#include <fstream>
#include <set>

namespace secheap::command {
namespace {

using Kind = ElfFile::Kind;

struct Finding {
  std::string Runtime = "none";
  std::string Objection;                               ///< Empty if it is protected.
  std::vector<std::pair<std::string, Source>> Sources; ///< With their modules.
  bool IsStatic = false;

  bool checksCalls() const { return Objection.empty() && !(IsStatic && Sources.empty()); }

  void add(const std::string &Module, const ElfFile &File) {
    IsStatic |= File.What == Kind::StaticProgram && File.HasRuntime;
    for (const Source &Each : File.Sources)
      Sources.emplace_back(Module, Each);
  }
};

/// The first library in a search order that brings a malloc, by its name. Empty if none does. libc
/// is no rival, since the runtime takes its place.
std::string firstAllocatorOf(const Words &Libraries) {
  for (const std::string &Path : Libraries) {
    std::string Name = std::filesystem::path(Path).filename();
    for (const char *Known : {"libsecheap.", "libjemalloc", "libtcmalloc", "libmimalloc",
                              "libhardened_malloc", "libsnmalloc", "libasan", "libclang_rt."})
      if (startsWith(Name, Known))
        return Name;
  }
  return "";
}

bool isRuntime(const std::string &Library) {
  return startsWith(std::filesystem::path(Library).filename().string(), "libsecheap.");
}

/// Why the runtime would not get the calls to malloc, as far as the file and these libraries show.
std::string rivalOf(const ElfFile &File, Words Libraries) {
  if (File.ExportsMalloc)
    return File.HasRuntime ? "" : "it defines a malloc of its own";
  Libraries.insert(Libraries.end(), File.Needed.begin(), File.Needed.end());
  std::string First = firstAllocatorOf(Libraries);
  if (!First.empty() && !isRuntime(First))
    return First + " comes before the runtime, and keeps the heap";
  return "";
}

Finding checkFile(const std::string &Path) {
  std::optional<ElfFile> File = readElf(Path);
  if (!File)
    throw Error(Path + " is not an ELF file");
  Finding Found;
  Found.add(Path, *File);
  if (File->HasRuntime)
    Found.Runtime = "built in";
  else if (std::any_of(File->Needed.begin(), File->Needed.end(), isRuntime))
    Found.Runtime = "linked";

  if (Found.Runtime == "none")
    Found.Objection = "it does not link the runtime";
  else if (File->What == Kind::Object)
    Found.Objection = "it is not linked yet";
  else if (File->What == Kind::Library && Found.Runtime == "built in" && !File->ExportsMalloc)
    Found.Objection = "the runtime's malloc is hidden, by a version script or --exclude-libs";
  else if (File->What != Kind::StaticProgram)
    Found.Objection = rivalOf(*File, {});
  return Found;
}

Words preloadsOf(const std::string &Folder) {
  std::ifstream Environment(Folder + "/environ");
  for (std::string Entry; std::getline(Environment, Entry, '\0');)
    if (startsWith(Entry, "LD_PRELOAD="))
      return split(Entry.substr(Entry.find('=') + 1), ": ");
  return {};
}

struct Module {
  std::string Path;
  std::string Range;
  bool IsChanged = false; ///< The process has written to its first pages.
};

std::vector<Module> modulesOf(const std::string &Folder) {
  std::ifstream Maps(Folder + "/smaps");
  if (!Maps)
    throw Error(withErrno("cannot read " + Folder + "/smaps"));
  std::vector<Module> Found;
  std::set<std::string> Seen;
  bool IsInModule = false;
  for (std::string Line; std::getline(Maps, Line);) {
    Words Fields = split(Line, " ");
    if (Fields.size() >= 2 && Fields[0].back() == ':') {
      if (IsInModule && Fields[0] == "Anonymous:")
        Found.back().IsChanged = Fields[1] != "0";
      continue;
    }
    std::string Path = Line.substr(std::min(Line.find('/'), Line.size()));
    IsInModule = Fields.size() > 5 && !Path.empty() && Fields[1].back() == 'p' &&
                 std::stoull(Fields[2], nullptr, 16) == 0 && Seen.insert(Path).second;
    if (IsInModule)
      Found.push_back({Path, Fields[0]});
  }
  return Found;
}

/// What the runtime has announced that it could not protect. Empty if it has not.
std::string lapseOf(const std::string &Folder) {
  std::ifstream Maps(Folder + "/maps");
  for (std::string Line; std::getline(Maps, Line);) {
    if (Line.find(" ---s ") == std::string::npos || Line.find("/dev/zero") == std::string::npos)
      continue;
    const auto Start = static_cast<uint32_t>(std::stoull(Line, nullptr, 16));
    for (size_t Each = 0; Each < report::kLapseKinds; Each++)
      if (Start == report::markOf(static_cast<report::Lapse>(Each)))
        return report::kLapseWords[Each];
  }
  return "";
}

/// The file may have been replaced since, as by an upgrade; only root can then read the old one.
std::optional<ElfFile> readModule(const std::string &Folder, const Module &Mapped) {
  const std::string Name = Mapped.Path.substr(0, Mapped.Path.rfind(" (deleted)"));
  const Words Ways = {Folder + "/map_files/" + Mapped.Range, Folder + "/root" + Name};
  for (const std::string &Path : Ways) {
    try {
      return readElf(Path);
    } catch (const Error &) {
      continue; // Programs map all kinds of files.
    }
  }
  return std::nullopt;
}

Finding checkProcess(const std::string &Id) {
  const std::string Folder = "/proc/" + Id;
  if (!std::filesystem::exists(Folder))
    throw Error("there is no file or process " + Id);
  Finding Found;
  // The copy of the runtime that has the heap puts its functions in libc's symbol table.
  bool HasLibc = false;
  bool HasTakenOver = false;
  for (const Module &Mapped : modulesOf(Folder)) {
    if (std::optional<ElfFile> File = readModule(Folder, Mapped)) {
      Found.add(Mapped.Path, *File);
      Found.Runtime = File->HasRuntime ? "loaded" : Found.Runtime;
      HasLibc |= File->IsLibc;
      HasTakenOver |= File->IsLibc && Mapped.IsChanged;
    }
  }
  std::optional<ElfFile> Program = readElf(Folder + "/exe");
  if (Found.Runtime == "none" || !Program)
    Found.Objection = "the runtime is not loaded";
  else if (std::string Lapse = lapseOf(Folder); !Lapse.empty())
    Found.Objection = Lapse;
  else if (HasLibc && !HasTakenOver)
    Found.Objection = "the runtime is loaded, but another allocator has the heap";
  else if (HasLibc)
    Found.Objection = rivalOf(*Program, preloadsOf(Folder));
  if (Found.Objection.empty())
    Found.Runtime = "live";
  return Found;
}

int rankOf(const std::string &Level) {
  const Words Levels = {"all", "writes", "calls"};
  return static_cast<int>(Levels.end() - std::find(Levels.begin(), Levels.end(), Level));
}

void requireLevel(Finding &Found, const std::string &Level) {
  if (Level.empty() || !Found.Objection.empty())
    return;
  if (Found.Sources.empty())
    Found.Objection = "none of it is instrumented";
  for (const auto &[Module, Each] : Found.Sources)
    if (rankOf(Each.Level) < rankOf(Level))
      Found.Objection = Each.Name + " has level " + Each.Level + ", not " + Level;
}

void printAsText(const std::string &Target, const Finding &Found) {
  std::cout << printable(Target) << ": "
            << (Found.Objection.empty()
                    ? coloured(Colour::Green, "protected")
                    : coloured(Colour::Red, "not protected") + ": " + printable(Found.Objection))
            << "\n  runtime: " << Found.Runtime
            << "\n  instrumented objects: " << Found.Sources.size() << '\n';
  if (Found.Objection.empty() && !Found.checksCalls())
    std::cout << "  libc calls: not checked, since only the compiler can in a static program\n";
  for (const auto &[Module, Each] : Found.Sources)
    std::cout << "    " << padded(printable(Each.Level), 8) << printable(Each.Name)
              << (Each.StrictFields ? ", with strict fields" : "")
              << (Module == Target ? "" : ", in " + printable(Module)) << '\n';
}

void printAsJson(const std::string &Target, const Finding &Found) {
  Json Objects = Json::array();
  for (const auto &[Module, Each] : Found.Sources)
    Objects.push_back({{"source", Each.Name},
                       {"level", Each.Level},
                       {"strict_fields", Each.StrictFields},
                       {"module", Module}});
  printJson({{"target", Target},
             {"protected", Found.Objection.empty()},
             {"reason", Found.Objection.empty() ? Json() : Json(Found.Objection)},
             {"runtime", Found.Runtime},
             {"checks_calls", Found.checksCalls()},
             {"objects", Objects}});
}

} // namespace

int check(const CheckRequest &Asked) {
  int Status = 0;
  for (const std::string &Target : Asked.Targets) {
    std::error_code Ignored;
    bool IsProcess = !Target.empty() &&
                     Target.find_first_not_of("0123456789") == std::string::npos &&
                     !std::filesystem::is_regular_file(Target, Ignored);
    Finding Found = IsProcess ? checkProcess(Target) : checkFile(Target);
    requireLevel(Found, Asked.Level);
    (Asked.Json ? printAsJson : printAsText)(Target, Found);
    Status = Found.Objection.empty() ? Status : 1;
  }
  return Status;
}

} // namespace secheap::command
