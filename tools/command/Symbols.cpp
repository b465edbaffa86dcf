#include "Symbols.h"

#include "Elf.h"
#include "Places.h"
#include "Process.h"

#include <filesystem>
#include <map>
#include <sstream>

namespace secheap::command {
namespace {

namespace fs = std::filesystem;

constexpr size_t AddressesPerRun = 1000;

bool isBuild(const fs::path &Path, const std::string &BuildId) {
  try {
    std::optional<ElfFile> File = readElf(Path);
    return File && File->BuildId == BuildId;
  } catch (const Error &) {
    return false;
  }
}

std::string findModule(const Frame &Wanted, const Words &Folders) {
  const std::string &Id = Wanted.BuildId;
  const std::string Name = fs::path(Wanted.Module).filename();
  std::vector<fs::path> Candidates;
  for (const fs::path Folder : Folders) {
    if (Id.size() > 2)
      Candidates.push_back(Folder / ".build-id" / Id.substr(0, 2) / (Id.substr(2) + ".debug"));
    Candidates.insert(Candidates.end(), {Folder / (Name + ".debug"), Folder / Name});
  }
  Candidates.emplace_back(Wanted.Module);
  for (const fs::path &Path : Candidates)
    if (isBuild(Path, Id))
      return fs::absolute(Path); // So that it cannot look like an option.
  return "";
}

std::string findTool() {
  for (const char *Name : {"llvm-addr2line", "llvm-addr2line-22", "llvm-addr2line-19", "addr2line"})
    if (std::string Path = findProgram(Name); !Path.empty())
      return Path;
  return "";
}

/// A frame, and the functions that were inlined there, innermost first.
using Answers = std::map<const Frame *, std::vector<Frame>>;

Frame located(Frame Found, const std::string &Function, std::string Location) {
  if (Function != "??")
    Found.Function = Function;
  Location = Location.substr(0, Location.rfind(" (discriminator"));
  size_t Colon = Location.rfind(':');
  Found.Line = std::strtoull(Location.c_str() + (Colon + 1), nullptr, 10);
  if (Found.Line != 0)
    Found.File = Location.substr(0, Colon);
  return Found;
}

/// The tool prints each address, and then two lines for each function.
void resolve(const std::string &Tool, const std::string &Module,
             const std::vector<const Frame *> &Frames, Answers &Found) {
  Words Command = {Tool, "-a", "-f", "-i", "-C", "-e", Module};
  for (const Frame *Each : Frames)
    Command.push_back(inHex(Each->Offset));
  std::istringstream Lines(runToEnd(Command, /*WithErrors=*/false).Output);
  size_t Begun = 0;
  for (std::string Line, Location; std::getline(Lines, Line) && Begun <= Frames.size();) {
    if (startsWith(Line, "0x"))
      Begun++;
    else if (Begun != 0 && std::getline(Lines, Location))
      Found[Frames[Begun - 1]].push_back(located(*Frames[Begun - 1], Line, Location));
  }
}

void expand(std::vector<Frame> &Stack, const Answers &Found) {
  std::vector<Frame> Expanded;
  for (const Frame &Each : Stack) {
    if (auto Answer = Found.find(&Each); Answer != Found.end())
      Expanded.insert(Expanded.end(), Answer->second.begin(), Answer->second.end());
    else
      Expanded.push_back(Each);
  }
  Stack = std::move(Expanded);
}

} // namespace

void symbolize(std::vector<Place> &Places, Words Folders) {
  std::map<std::pair<std::string, std::string>, std::vector<const Frame *>> ByModule;
  for (Place &Each : Places)
    for (Frame &One : Each.Stack)
      if (One.File.empty() && !One.Module.empty())
        ByModule[{One.Module, One.BuildId}].push_back(&One);
  std::string Tool = findTool();
  if (Tool.empty() && !ByModule.empty())
    return warn("found no addr2line, so frames keep the names that they were logged with");

  Folders.emplace_back("/usr/lib/debug");
  Answers Found;
  for (const auto &[Identity, Frames] : ByModule) {
    std::string Module = findModule(*Frames.front(), Folders);
    if (Module.empty()) {
      warn("found no file with the build id of " + Identity.first + "; --symbols names a folder");
      continue;
    }
    for (auto First = Frames.begin(), End = First; First != Frames.end(); First = End) {
      End += std::min<ptrdiff_t>(AddressesPerRun, Frames.end() - First);
      resolve(Tool, Module, {First, End}, Found);
    }
  }
  for (Place &Each : Places)
    expand(Each.Stack, Found);
}

} // namespace secheap::command
