#include "Suppress.h"

#include "Error.h"
#include "Files.h"
#include "Places.h"
#include "Terminal.h"
#include "report/place.h"
#include "report/suppressions.h"

#include <algorithm>
#include <filesystem>
#include <fstream>

namespace secheap::command {
namespace {

using report::Excess;
using report::Suppression;

/// The results point into the text.
std::vector<Suppression> parse(const std::string &Whole) {
  std::vector<Suppression> Lines;
  report::parseSuppressions(
      textOf(Whole),
      [](const Suppression &Line, void *Into) {
        static_cast<std::vector<Suppression> *>(Into)->push_back(Line);
      },
      nullptr, &Lines);
  return Lines;
}

std::string lineFor(const Place &Logged) {
  std::string Line = Logged.Kind;
  if (Logged.Access == "read" || Logged.Access == "write")
    Line += " " + Logged.Access;
  std::string Called = Logged.Called;
  std::transform(Called.begin(), Called.end(), Called.begin(), report::inCallName);
  Line += " call=" + Called;
  if (!Logged.Largest.covers(Excess::any())) {
    if (Logged.Largest.before != 0)
      Line += " before=" + std::to_string(Logged.Largest.before);
    if (Logged.Largest.past != 0)
      Line += " past=" + std::to_string(Logged.Largest.past);
  }
  return Line + " at: " + Logged.Steps;
}

/// Whoever can write to a log must not be able to have more than one place excused by a report.
bool isNarrow(const std::string &Line, const std::vector<Suppression> &Parsed) {
  if (printable(Line) != Line || Parsed.size() != 1)
    return false;
  const Suppression &Only = Parsed.front();
  if (Only.line.size != Line.size() || Only.anyKind || !Only.isPlace || Only.pattern.contains("*"))
    return false;
  // Any other bare name would stand for a whole function or module.
  report::Step Each;
  for (Text Rest = Only.pattern; !Rest.empty() && report::takeStep(Rest, Each);)
    if (Each.build.empty() && !report::isToolchainName(Each.name))
      return false;
  return Only.pattern.contains("@");
}

bool covers(const Suppression &Old, const Suppression &New) {
  return Old.isPlace && Old.pattern == New.pattern &&
         Old.admits(New.kind, New.access, New.function, New.most);
}

std::string remarkOn(const Place &Logged, const Suppression &Line) {
  const std::string Where = ownCallOf(Logged.Stack);
  std::string Remark = Where.empty() ? "" : "# " + printable(Where) + "\n";
  if (report::isOverflow(Line.kind) && Line.most.covers(Excess::any()))
    Remark += "# The logs do not show its excess, so this line holds for any.\n";
  return Remark;
}

} // namespace

void writeSuppressions(const std::string &Path, const std::vector<Place> &Places) {
  std::string Before(report::kMostSuppressionBytes + 1, '\0');
  std::ifstream File;
  if (std::error_code Ignored; std::filesystem::is_regular_file(Path, Ignored))
    File.open(Path, std::ios::binary);
  Before.resize(File.read(Before.data(), static_cast<std::streamsize>(Before.size())).gcount());
  if (Before.find('\0') != std::string::npos)
    throw Error(Path + " is UTF-16 or not text, which the runtime refuses; it is unchanged");
  // As when a shell has put the first of many logs in the place of a forgotten name.
  if (Before.find(StartOfLogLine) != std::string::npos)
    throw Error("--suppressions names the log " + Path);
  const std::vector<Suppression> Present = parse(Before);

  std::string Added;
  for (const Place &Each : Places) {
    const std::string Line = lineFor(Each);
    const std::vector<Suppression> Parsed = parse(Line);
    if (!isNarrow(Line, Parsed))
      warn("wrote no suppression for " + Each.Kind + " in " + Each.Called + ": it names no place");
    else if (Added.find(Line + "\n") == std::string::npos &&
             std::none_of(Present.begin(), Present.end(),
                          [&](const Suppression &Old) { return covers(Old, Parsed.front()); }))
      Added += remarkOn(Each, Parsed.front()) + Line + "\n";
    if (Before.size() + Added.size() >= report::kMostSuppressionBytes)
      throw Error(Path + " would grow past 64 KiB, which the runtime refuses; it is unchanged");
  }
  if (!Added.empty() && !Before.empty() && Before.back() != '\n')
    Added.insert(0, "\n");
  appendToFile(Path, Added);
}

} // namespace secheap::command
