// secheap report: the places in some logs, the most frequent first.
#include "Commands.h"
#include "Json.h"
#include "Symbols.h"
#include "report/suppressions.h"

#include <algorithm>
#include <fstream>
#include <map>
#include <set>
#include <sstream>

namespace secheap::command {
namespace {

std::string inHex(uint64_t Number) {
  std::ostringstream Digits;
  Digits << "0x" << std::hex << Number;
  return Digits.str();
}

std::string describe(const Frame &One) {
  std::string Where = One.File.empty() ? "(" + One.Module + "+" + inHex(One.Offset) + ")"
                                       : One.File + ":" + std::to_string(One.Line);
  return One.Function.empty() ? Where : One.Function + " " + Where;
}

/// One line of the source may be many addresses, in many builds.
std::vector<Place> mergeAndSort(const std::vector<Place> &Places) {
  std::vector<Place> Merged;
  std::map<Words, size_t> Known;
  for (const Place &Each : Places) {
    Words Key = {Each.Kind, Each.Called, Each.Stack.empty() ? "" : describe(Each.Stack.front())};
    auto [Entry, IsNew] = Known.try_emplace(Key, Merged.size());
    if (IsNew)
      Merged.push_back(Each);
    else
      Merged[Entry->second].Count += Each.Count;
  }
  std::sort(Merged.begin(), Merged.end(), [](const Place &One, const Place &Other) {
    return std::tie(Other.Count, One.Kind, One.Description) <
           std::tie(One.Count, Other.Kind, Other.Description);
  });
  return Merged;
}

/// A name that the runtime itself knew, since it will have no more symbols than it had then. Empty
/// if the name cannot be written as a pattern that matches little else.
std::string patternFor(const Place &Logged) {
  if (Logged.Stack.empty())
    return "";
  const Frame &First = Logged.Stack.front();
  std::string Name = First.Function.empty()
                         ? std::filesystem::path(First.Module).filename().string()
                         : First.Function;
  // A pattern matches any frame, and every stack has this one.
  if (Name == "main")
    Name = Logged.Called;
  size_t Parameters = Name.rfind('(');
  if (!First.Function.empty() && Parameters != 0 && Name.find(')', Parameters) + 1 == Name.size())
    Name = Name.substr(0, Parameters);
  bool IsPlain = printable(Name) == Name && Name.find(" #") == std::string::npos &&
                 Name.find_first_not_of("*# \"'") == 0;
  return IsPlain ? Name : "";
}

std::string remarkOn(const Frame &First) {
  if (First.Function == "main")
    return "# Every such call: this one is in main.\n";
  return First.Function.empty() ? "# The whole module: the log names no function.\n" : "";
}

/// Adds to the file, and keeps all that it has.
void writeSuppressions(const std::string &Path, const std::vector<Place> &Logged) {
  std::string Before;
  if (std::error_code Ignored; std::filesystem::is_regular_file(Path, Ignored))
    std::getline(std::ifstream(Path, std::ios::binary), Before, '\0');
  Words Lines = split(Before, "\r\n");
  std::set<std::string> Present(Lines.begin(), Lines.end());

  std::string Added;
  for (const Place &Each : Logged) {
    std::string Pattern = patternFor(Each);
    bool IsKind = std::any_of(std::begin(report::kKindNames), std::end(report::kKindNames),
                              [&](const char *Name) { return Each.Kind == Name; });
    if (Pattern.empty() || !IsKind)
      warn("wrote no suppression for a " + Each.Kind + " in " + Each.Called +
           ": it names no place");
    else if (Present.insert(Each.Kind + ":" + Pattern).second)
      Added += remarkOn(Each.Stack.front()) + Each.Kind + ":" + Pattern + "\n";
  }
  if (!Added.empty() && !Before.empty() && Before.back() != '\n')
    Added.insert(0, "\n");
  if (Before.size() + Added.size() > report::kMostSuppressionBytes)
    throw Error(Path + " would grow past 64 KiB, which the runtime refuses; it is unchanged");
  std::ofstream File(Path, std::ios::binary | std::ios::app);
  if (!(File << Added).flush())
    throw Error(withErrno("cannot write " + Path));
}

void printAsText(const std::vector<Place> &Places, uint64_t Reports, uint64_t Skipped) {
  for (const Place &Each : Places) {
    std::cout << coloured(Colour::Bold, std::to_string(Each.Count) + " x ")
              << coloured(Colour::Red, printable(Each.Kind)) << " in " << printable(Each.Called)
              << "\n  " << printable(Each.Description) << '\n';
    for (size_t Number = 0; Number < Each.Stack.size(); Number++)
      std::cout << "    #" << Number << ' ' << printable(describe(Each.Stack[Number])) << '\n';
    std::cout << '\n';
  }
  std::cout << "reports: " << Reports << ", places: " << Places.size()
            << ", lines skipped: " << Skipped << '\n';
}

void printAsJson(const std::vector<Place> &Places, uint64_t Reports, uint64_t Skipped) {
  Json Listed = Json::array();
  for (const Place &Each : Places) {
    Json Stack = Json::array();
    for (const Frame &One : Each.Stack)
      Stack.push_back({{"function", One.Function},
                       {"file", One.File},
                       {"line", One.Line},
                       {"module", One.Module},
                       {"offset", inHex(One.Offset)}});
    Listed.push_back({{"count", Each.Count},
                      {"kind", Each.Kind},
                      {"function", Each.Called},
                      {"description", Each.Description},
                      {"stack", Stack}});
  }
  printJson({{"reports", Reports}, {"skipped", Skipped}, {"places", Listed}});
}

} // namespace

int summarize(const ReportRequest &Asked) {
  for (const std::string &Folder : Asked.SymbolFolders)
    if (std::error_code Ignored; !std::filesystem::is_directory(Folder, Ignored))
      throw Error("--symbols: " + Folder + " is no folder");
  Tally Counted;
  for (const std::string &Path : Asked.Logs) {
    if (std::error_code Ignored; std::filesystem::equivalent(Path, Asked.Suppressions, Ignored))
      throw Error("--suppressions names the log " + Path);
    Counted.read(Path);
  }
  if (Counted.Places.empty() && Counted.Skipped != 0)
    warn("found no report; the runtime writes one to a line, with log_format=json");
  if (!Asked.Suppressions.empty())
    writeSuppressions(Asked.Suppressions, Counted.Places);
  symbolize(Counted.Places, Asked.SymbolFolders);
  uint64_t Reports = 0;
  for (const Place &Each : Counted.Places)
    Reports += Each.Count;
  (Asked.Json ? printAsJson : printAsText)(mergeAndSort(Counted.Places), Reports, Counted.Skipped);
  return Asked.FailsOnFindings && Reports != 0 ? 1 : 0;
}

} // namespace secheap::command
