#include "Symbols.h"

#include "Elf.h"
#include "Process.h"
#include "Terminal.h"
#include "report/symbolize.h"

#include <filesystem>
#include <map>
#include <sstream>

namespace secheap::command {
namespace {

namespace fs = std::filesystem;

constexpr size_t AddressesPerRun = 1000;

/// A file that has the build id of some frames.
struct Module {
  std::string Path;
  bool HasSymbolTable;
};

std::optional<SymbolFile> tryToRead(const fs::path &Path) {
  try {
    return readSymbolFile(Path);
  } catch (const Error &) {
    return std::nullopt;
  }
}

/// A stripped copy is the last choice.
std::optional<Module> findModule(const Frame &Wanted, const Words &Folders) {
  const std::string &Id = Wanted.BuildId;
  const std::string Name = fs::path(Wanted.Module).filename();
  std::vector<fs::path> Candidates;
  for (const fs::path Folder : Folders) {
    if (Id.size() > 2)
      Candidates.push_back(Folder / ".build-id" / Id.substr(0, 2) / (Id.substr(2) + ".debug"));
    Candidates.insert(Candidates.end(), {Folder / (Name + ".debug"), Folder / Name});
  }
  Candidates.emplace_back(Wanted.Module);
  std::optional<Module> Best;
  for (const fs::path &Path : Candidates) {
    const std::optional<SymbolFile> File = tryToRead(Path);
    if (!File || File->BuildId != Id || (Best && (Best->HasSymbolTable || !File->HasSymbolTable)))
      continue;
    Best = {fs::absolute(Path), File->HasSymbolTable}; // So that it cannot look like an option.
  }
  return Best;
}

std::string findTool() {
  Words Names = {"llvm-addr2line"};
  for (unsigned Version = report::kNewestLlvm; Version >= report::kOldestLlvm; Version--)
    Names.push_back("llvm-addr2line-" + std::to_string(Version));
  Names.emplace_back("addr2line");
  for (const std::string &Name : Names)
    if (std::string Path = findProgram(Name); !Path.empty())
      return Path;
  return "";
}

/// A frame, and the functions that were inlined there, innermost first.
using Answers = std::map<const Frame *, std::vector<Frame>>;

Frame located(Frame Found, const Module &In, const std::string &Function, std::string Location) {
  Location = Location.substr(0, Location.rfind(" (discriminator"));
  size_t Colon = Location.rfind(':');
  Found.Line = std::strtoull(Location.c_str() + (Colon + 1), nullptr, 10);
  if (Found.Line != 0)
    Found.File = Location.substr(0, Colon);
  // With neither a line nor a symbol, addr2line names whatever comes before.
  if (Function != "??" && (Found.Line != 0 || In.HasSymbolTable || !Found.Function.empty()))
    Found.Function = Function;
  return Found;
}

/// The tool prints each address, and then two lines for each function.
void resolve(const std::string &Tool, const Module &In, const std::vector<const Frame *> &Frames,
             Answers &Found) {
  Words Command = {Tool, "-a", "-f", "-i", "-C", "-e", In.Path};
  for (const Frame *Each : Frames)
    Command.push_back(inHex(Each->Offset));
  std::istringstream Lines(runToEnd(Command, /*WithErrors=*/false).Output);
  size_t Begun = 0;
  for (std::string Line, Location; std::getline(Lines, Line) && Begun <= Frames.size();) {
    if (startsWith(Line, "0x"))
      Begun++;
    else if (Begun != 0 && std::getline(Lines, Location))
      Found[Frames[Begun - 1]].push_back(located(*Frames[Begun - 1], In, Line, Location));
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
    const std::optional<Module> In = findModule(*Frames.front(), Folders);
    if (!In) {
      warn("found no file with the build id of " + Identity.first + "; --symbols names a folder");
      continue;
    }
    for (auto First = Frames.begin(), End = First; First != Frames.end(); First = End) {
      End += std::min<ptrdiff_t>(AddressesPerRun, Frames.end() - First);
      resolve(Tool, *In, {First, End}, Found);
    }
  }
  for (Place &Each : Places)
    expand(Each.Stack, Found);
}

} // namespace secheap::command
