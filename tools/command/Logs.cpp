#include "Logs.h"

#include "Error.h"
#include "Files.h"
#include "Places.h"
#include "Terminal.h"

#include <nlohmann/json.hpp>

#include <limits>
#include <optional>

namespace secheap::command {
namespace {

using nlohmann::json;

constexpr size_t MostLineBytes = 1 << 20;
constexpr size_t MostPlaces = 100000;
constexpr uint64_t MostWarnings = 10;
constexpr uint64_t KnownFormat = 1;

/// Takes what it needs as the parser goes by, which is several times quicker than a tree. Of a
/// report that has an id it keeps no frame, unless it is told to.
class Reader final : public json::json_sax_t {
public:
  explicit Reader(bool WithStack) : KeepsStack(WithStack) {}

  Place Found;
  uint64_t Format = 0;
  std::optional<uint64_t> Repeats;
  std::string Warning;

  bool string(std::string &Value) override {
    if (Depth == 1)
      setInReport(Value);
    else if (IsInFrame && Depth == 3)
      setInFrame(Found.Stack.back(), Value);
    return true;
  }
  bool number_unsigned(uint64_t Value) override {
    if (Depth == 1 && Member == "format")
      Format = Value;
    else if (Depth == 1 && Member == "repeats")
      Repeats = Value;
    else if (Depth == 1 && Member == "before")
      Found.Largest = Found.Largest.with(report::Excess::beforeStart(Value));
    else if (Depth == 1 && Member == "past")
      Found.Largest = Found.Largest.with(report::Excess::pastEnd(Value));
    else if (IsInFrame && Depth == 3 && FrameMember == "line")
      Found.Stack.back().Line = Value;
    return true;
  }
  bool key(std::string &Name) override {
    if (Depth == 1 || IsInFrame)
      (Depth == 1 ? Member : FrameMember) = Name;
    return true;
  }
  bool start_object(size_t /*Size*/) override {
    if (++Depth == 3 && Member == "stack" && (KeepsStack || Found.Id.empty())) {
      Found.Stack.emplace_back();
      IsInFrame = true;
    }
    return true;
  }
  bool end_object() override {
    IsInFrame = --Depth >= 3 && IsInFrame;
    return true;
  }
  bool start_array(size_t /*Size*/) override { return ++Depth != 0; }
  bool end_array() override { return Depth-- != 0; }

  bool null() override { return true; }
  bool boolean(bool /*Value*/) override { return true; }
  bool number_integer(int64_t /*Value*/) override { return true; }
  bool number_float(double /*Value*/, const std::string & /*Text*/) override { return true; }
  bool binary(json::binary_t & /*Value*/) override { return true; }
  bool parse_error(size_t /*At*/, const std::string & /*Token*/,
                   const json::exception & /*Failure*/) override {
    return false;
  }

private:
  void setInReport(const std::string &Value) {
    if (Member == "kind")
      Found.Kind = Value;
    else if (Member == "function")
      Found.Called = Value;
    else if (Member == "access")
      Found.Access = Value;
    else if (Member == "description")
      Found.Description = Value;
    else if (Member == "id")
      Found.Id = Value;
    else if (Member == "place")
      Found.Steps = Value;
    else if (Member == "warning")
      Warning = Value;
  }

  void setInFrame(Frame &Into, const std::string &Value) const {
    if (FrameMember == "module")
      Into.Module = Value;
    else if (FrameMember == "build_id")
      Into.BuildId = Value;
    else if (FrameMember == "function")
      Into.Function = Value;
    else if (FrameMember == "file")
      Into.File = Value;
    else if (FrameMember == "offset")
      Into.Offset = std::strtoull(Value.c_str(), nullptr, 16);
  }

  bool KeepsStack;
  bool IsInFrame = false;
  size_t Depth = 0;
  std::string Member;
  std::string FrameMember;
};

/// Reports that lack an id lack the place and the excess too.
std::string completeAndName(Place &Report) {
  if (!Report.Id.empty())
    return Report.Id;
  Report.Steps = stepsOf(Report.Stack);
  Report.Largest = excessInWords(Report);
  std::string Key = Report.Kind + '\0' + Report.Called + '\0' + Report.Access + '\0' + Report.Steps;
  return Report.Stack.empty() ? Key : Key + '\0' + describe(Report.Stack.front());
}

void requireText(const std::string &Path, std::string_view Start) {
  if (startsWith(Start, "\xff\xfe") || startsWith(Start, "\xfe\xff"))
    throw Error(Path + " is UTF-16; save it as UTF-8");
  if (startsWith(Start, "\x1f\x8b"))
    throw Error(Path + " is compressed; use `zcat -f LOG... | secheap report -`");
}

/// A torn line, or a report or its repeats in the text format.
bool seemsToReport(Text Line) {
  return Line.contains(textOf(StartOfLogLine)) || Line.contains("ERROR: SecHeap: ") ||
         (Line.contains("==SecHeap: ") && Line.contains(" more in "));
}

} // namespace

const char *Tally::add(std::string_view Line) {
  Reader Brief(/*WithStack=*/false);
  if (!json::sax_parse(Line, &Brief) || Brief.Format == 0)
    return "it is torn, or no JSON report";
  if (Brief.Format > KnownFormat)
    return "its format is newer than this command";
  if (!Brief.Warning.empty())
    passOn(Brief.Warning);
  Place &Found = Brief.Found;
  if (Found.Kind.empty() && (!Brief.Repeats || Found.Id.empty()))
    return nullptr; // A warning, or a line of statistics.
  std::string Key = completeAndName(Found);
  if (Places.size() == MostPlaces && Known.count(Key) == 0)
    throw Error("the logs have more than " + std::to_string(MostPlaces) + " places");
  auto [Entry, IsNew] = Known.try_emplace(std::move(Key), Places.size());
  if (IsNew)
    Places.emplace_back().Id = Found.Id;
  Place &Sum = Places[Entry->second];
  if (Sum.Kind.empty() && !Found.Kind.empty()) {
    Reader Whole(/*WithStack=*/true);
    json::sax_parse(Line, &Whole);
    Whole.Found.Steps = Found.Steps;
    Whole.Found.Count = Sum.Count;
    Whole.Found.Largest = Sum.Largest;
    Sum = std::move(Whole.Found);
  }
  Sum.Count = saturatingAdd(Sum.Count, Brief.Repeats.value_or(1));
  Sum.Largest = Sum.Largest.with(Found.Largest);
  return nullptr;
}

// A log may be quiet only because the process had no protection, or no suppressions.
void Tally::passOn(const std::string &Warning) {
  if (Warnings.size() > MostWarnings || !Warnings.insert(Warning).second)
    return;
  warn(Warnings.size() > MostWarnings ? "the logs hold further warnings"
                                      : "the runtime said: " + Warning);
}

void Tally::skip(const std::string &Path, uint64_t Number, const char *Why) {
  if (++Skipped <= MostWarnings)
    warn(Path + ":" + std::to_string(Number) + ": skipped, since " + Why);
  if (Skipped == MostWarnings + 1)
    warn("further lines are skipped without a warning");
}

void Tally::read(const std::string &Path) {
  InputFile Opened(Path);
  std::istream &Log = Opened.stream();
  const uint64_t SkippedBefore = Skipped;
  bool HasUsable = false;
  std::vector<char> Storage(MostLineBytes + 1);
  for (uint64_t Number = 1; !Log.eof(); Number++) {
    Log.getline(Storage.data(), static_cast<std::streamsize>(Storage.size()));
    if (Log.bad())
      throw Error(withErrno("cannot read " + Path));
    std::string_view Line(Storage.data(), Log.gcount() - (Log.good() ? 1 : 0));
    if (Number == 1)
      requireText(Path, Line);
    if (Log.fail() && !Log.eof()) {
      skip(Path, Number, "it is longer than 1 MiB");
      LostReports++;
      Log.clear();
      Log.ignore(std::numeric_limits<std::streamsize>::max(), '\n');
      continue;
    }
    if (Line.find_first_not_of(" \t\r\xef\xbb\xbf\xc2\xa0") == std::string_view::npos)
      continue;
    // syslog puts a date and a tag before it, and an editor a byte order mark.
    size_t Start = std::min(Line.find('{'), Line.size());
    const char *Why = add(Line.substr(Start));
    HasUsable |= !Why;
    if (!Why)
      continue;
    skip(Path, Number, Why);
    LostReports += seemsToReport(textOf(Line));
    // The report after a torn one starts on the same line.
    if (size_t Last = Line.rfind(StartOfLogLine); Last != std::string_view::npos && Last > Start)
      HasUsable |= !add(Line.substr(Last));
  }
  if (!HasUsable && Skipped != SkippedBefore)
    throw Error("cannot read any line of " + Path + "; the runtime needs log_format=json");
}

} // namespace secheap::command
