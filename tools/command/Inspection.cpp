#include "Inspection.h"

#include "LiveRuntime.h"

#include "options/table.h"
#include "report/lapse.h"

#include <algorithm>
#include <filesystem>

namespace secheap::command {
namespace {

using Kind = ElfFile::Kind;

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

/// Why the runtime would not get the calls to malloc, as far as the file shows.
std::string rivalOf(const ElfFile &File) {
  if (File.ExportsMalloc)
    return File.HasRuntime ? "" : "it defines a malloc of its own";
  std::string First = firstAllocatorOf(File.Needed);
  if (!First.empty() && !isRuntime(First))
    return First + " comes before the runtime, and keeps the heap";
  return "";
}

/// What the runtime has announced that it could not protect. Empty if it has not.
std::string lapseIn(const std::vector<Mapping> &Mappings) {
  for (const Mapping &Mapped : Mappings) {
    if (Mapped.Permissions != "---s" || !startsWith(Mapped.Path, "/dev/zero"))
      continue;
    for (size_t Each = 0; Each < report::kLapseKinds; Each++)
      if (static_cast<uint32_t>(Mapped.Start) == report::markOf(static_cast<report::Lapse>(Each)))
        return report::kLapseWords[Each];
  }
  return "";
}

/// The profile, and the numbers and flags that differ from it.
std::string summaryOf(const Options &InForce) {
  Words Shown;
  for (const OptionRow &Row : kOptionRows) {
    const bool IsAlwaysShown = Text(Row.name) == "profile" || Text(Row.name) == "backend";
    const bool IsTuned = (Row.type == OptionType::Flag || Row.type == OptionType::Number) &&
                         Row.get(InForce) != Row.byProfile[static_cast<size_t>(InForce.profile)];
    if (FixedText<64> Value; IsAlwaysShown || IsTuned) {
      Row.describeValue(InForce, Value);
      Shown.push_back(std::string(Row.name) + "=" + Value.terminated());
    }
  }
  return joined(Shown, ":");
}

void judgeOptions(const LiveRuntime &Runtime, Inspection &Found) {
  const Options InForce = Runtime.options();
  if (InForce.on_error == OnError::Log)
    Found.Unenforced.emplace_back("on_error=log reports mistakes, but lets them happen");
  Found.HasCallsOff = !InForce.check_calls;
  if (Found.HasCallsOff)
    Found.Unenforced.emplace_back("check_calls=0 leaves libc calls unchecked");
  Found.Suppressions = Runtime.suppressions().size();
  Found.Remarks.push_back("options: " + summaryOf(InForce));
  if (Runtime.isShadowed())
    Found.Remarks.emplace_back("heap: the process's own, with no entropy, guards or canaries");
}

} // namespace

Inspection inspectFile(const std::string &Path) {
  std::optional<ElfFile> File = readElf(Path);
  if (!File)
    throw Error(Path + " is not an ELF file");
  Inspection Found;
  Found.IsStatic = File->What == Kind::StaticProgram;
  for (const Source &Each : File->Sources)
    Found.Sources.emplace_back(Path, Each);
  if (File->HasRuntime)
    Found.Runtime = "built in";
  else if (std::any_of(File->Needed.begin(), File->Needed.end(), isRuntime))
    Found.Runtime = "linked";

  if (!File->IsSupported)
    Found.Objection = "it is not for 64-bit x86 or Arm, and SecHeap has no other runtime";
  else if (File->IsForMusl)
    Found.Objection = "it is built for musl, and the runtime needs glibc";
  else if (Found.Runtime == "none")
    Found.Objection = "it does not link the runtime";
  else if (File->What == Kind::Object)
    Found.Objection = "it is not linked yet";
  else if (File->What == Kind::Library && Found.Runtime == "built in" && !File->ExportsMalloc)
    Found.Objection = "the runtime's malloc is hidden, by a version script or --exclude-libs";
  else if (File->What != Kind::StaticProgram)
    Found.Objection = rivalOf(*File);

  Found.IsLibrary = File->What == Kind::Library;
  if (!Found.Objection.empty() || Found.IsLibrary)
    return Found;
  if (File->Recovers)
    Found.Unenforced.emplace_back(
        "it is linked with -fsanitize-recover=secheap, so mistakes are reported, but happen");
  if (File->SetsOptions)
    Found.Remarks.emplace_back("options: it sets its own, which only a check of its process sees");
  return Found;
}

Inspection inspectProcess(const std::string &Id) {
  if (std::error_code Ignored; !std::filesystem::exists("/proc/" + Id, Ignored))
    throw Error("there is no file or process " + Id);
  const std::string Folder = folderOfProcess(Id);
  const LiveRuntime Runtime(Id);
  const ElfFile Program = readElf(Folder + "/exe").value_or(ElfFile());
  Inspection Found;
  Found.Runtime = Runtime.isLoaded() ? "loaded" : "none";
  Found.Sources = Runtime.sources();
  Found.IsStatic = Program.What == Kind::StaticProgram;

  if (!Runtime.isLoaded())
    Found.Objection = "the runtime is not loaded";
  else if (std::string Lapse = lapseIn(Runtime.memory().mappings()); !Lapse.empty())
    Found.Objection = Lapse;
  else if (!Runtime.hasHeap())
    Found.Objection = "the runtime is loaded, but another allocator has the heap";
  else if (!Found.IsStatic && Program.ExportsMalloc) // Of a library's, the runtime has told.
    Found.Objection = rivalOf(Program);
  if (Found.Objection.empty()) {
    Found.Runtime = "live";
    judgeOptions(Runtime, Found);
  }
  return Found;
}

} // namespace secheap::command
