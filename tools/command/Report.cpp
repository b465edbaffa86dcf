// secheap report: the places in some logs, the most frequent first.
#include "Commands.h"
#include "Json.h"
#include "Places.h"
#include "Suppress.h"
#include "Symbols.h"

#include <algorithm>
#include <filesystem>
#include <map>

namespace secheap::command {
namespace {

/// One line of the source may be many addresses, in many builds.
std::vector<Place> mergeAndSort(const std::vector<Place> &Places) {
  std::vector<Place> Merged;
  std::map<Words, size_t> Known;
  for (const Place &Each : Places) {
    Words Key = sourcePlaceOf(Each.Stack);
    Key.insert(Key.end(), {Each.Kind, Each.Called, Each.Access});
    auto [Entry, IsNew] = Known.try_emplace(Key, Merged.size());
    if (IsNew) {
      Merged.push_back(Each);
      continue;
    }
    Place &Sum = Merged[Entry->second];
    Sum.Count = saturatingAdd(Sum.Count, Each.Count);
    Sum.Largest = Sum.Largest.with(Each.Largest);
  }
  std::sort(Merged.begin(), Merged.end(), [](const Place &One, const Place &Other) {
    return std::tie(Other.Count, One.Kind, One.Description) <
           std::tie(One.Count, Other.Kind, Other.Description);
  });
  return Merged;
}

/// Their reports went to a log that has been rotated.
void nameStrayRepeats(std::vector<Place> &Places) {
  for (Place &Each : Places) {
    if (!Each.Kind.empty())
      continue;
    Each.Kind = "repeats";
    Each.Called = "the error with the id " + Each.Id;
    Each.Description = "Its report is in an earlier log.";
  }
}

void printAsText(const std::vector<Place> &Places, uint64_t Reports, uint64_t Skipped) {
  for (const Place &Each : Places) {
    FixedText<96> Sides;
    std::cout << coloured(Colour::Bold, std::to_string(Each.Count) + " x ")
              << coloured(Colour::Red, printable(Each.Kind)) << " in " << printable(Each.Called)
              << Each.Largest.describe(Sides).terminated() << "\n  " << printable(Each.Description)
              << '\n';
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
                      {"access", Each.Access},
                      {"before", Each.Largest.before},
                      {"past", Each.Largest.past},
                      {"place", Each.Steps},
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
  bool IsWhole = true;
  for (const std::string &Path : Asked.Logs) {
    if (std::error_code Ignored; std::filesystem::equivalent(Path, Asked.Suppressions, Ignored))
      throw Error("--suppressions names the log " + Path);
    try {
      Counted.read(Path);
    } catch (const Error &Failure) {
      printError(Failure.what());
      IsWhole = false;
    }
  }
  symbolize(Counted.Places, Asked.SymbolFolders);
  nameStrayRepeats(Counted.Places);
  if (!Asked.Suppressions.empty())
    writeSuppressions(Asked.Suppressions, Counted.Places);
  uint64_t Reports = 0;
  for (const Place &Each : Counted.Places)
    Reports = saturatingAdd(Reports, Each.Count);
  (Asked.Json ? printAsJson : printAsText)(mergeAndSort(Counted.Places), Reports, Counted.Skipped);
  if (!IsWhole)
    return Trouble;
  return Asked.FailsOnFindings && (Reports != 0 || Counted.LostReports != 0) ? 1 : 0;
}

} // namespace secheap::command
