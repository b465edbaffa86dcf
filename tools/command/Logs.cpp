#include "Logs.h"

#include <nlohmann/json.hpp>

#include <filesystem>
#include <fstream>
#include <limits>

namespace secheap::command {
namespace {

using nlohmann::json;

constexpr size_t MostLineBytes = 1 << 20;
constexpr size_t MostPlaces = 100000;
constexpr uint64_t MostWarnings = 10;
constexpr uint64_t KnownFormat = 1;

/// Takes what it needs as the parser goes by, which is several times quicker than a tree. Of all
/// frames but the first it keeps nothing, unless it is told to.
class Reader final : public json::json_sax_t {
public:
  explicit Reader(bool WholeStack) : KeepsAll(WholeStack) {}

  Place Found;
  uint64_t Format = 0;

  bool string(std::string &Value) override {
    if (Depth == 1 && Member == "kind")
      Found.Kind = Value;
    else if (Depth == 1 && Member == "function")
      Found.Called = Value;
    else if (Depth == 1 && Member == "description")
      Found.Description = Value;
    else if (IsInFrame && Depth == 3)
      setInFrame(Found.Stack.back(), Value);
    return true;
  }
  bool number_unsigned(uint64_t Value) override {
    if (Depth == 1 && Member == "format")
      Format = Value;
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
    if (++Depth == 3 && Member == "stack" && (KeepsAll || Found.Stack.empty())) {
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

  bool KeepsAll;
  bool IsInFrame = false;
  size_t Depth = 0;
  std::string Member;
  std::string FrameMember;
};

std::string keyOf(const Place &Report) {
  std::string Key = Report.Kind + '\0' + Report.Called;
  for (const Frame &First : Report.Stack)
    for (const std::string &Part :
         {First.BuildId.empty() ? First.Module : First.BuildId, std::to_string(First.Offset),
          First.Function, First.File, std::to_string(First.Line)})
      Key.append(1, '\0').append(Part);
  return Key;
}

} // namespace

const char *Tally::add(std::string_view Line) {
  Reader Brief(/*WholeStack=*/false);
  if (!json::sax_parse(Line, &Brief) || Brief.Format == 0)
    return "it is torn, or no JSON report";
  if (Brief.Format > KnownFormat)
    return "its format is newer than this command";
  if (Brief.Found.Kind.empty())
    return nullptr; // A warning, or a line of statistics.
  auto [Entry, IsNew] = Known.try_emplace(keyOf(Brief.Found), Places.size());
  if (IsNew) {
    if (Places.size() == MostPlaces)
      throw Error("the logs have more than " + std::to_string(MostPlaces) + " places");
    Reader Whole(/*WholeStack=*/true);
    json::sax_parse(Line, &Whole);
    Places.push_back(std::move(Whole.Found));
  }
  Places[Entry->second].Count++;
  return nullptr;
}

void Tally::skip(const std::string &Path, uint64_t Number, const char *Why) {
  if (++Skipped <= MostWarnings)
    warn(Path + ":" + std::to_string(Number) + ": skipped, since " + Why);
  if (Skipped == MostWarnings + 1)
    warn("further lines are skipped without a warning");
}

void Tally::read(const std::string &Path) {
  std::ifstream Log(Path == "-" ? "/dev/stdin" : Path, std::ios::binary);
  if (!Log)
    throw Error(withErrno("cannot read " + Path));
  std::vector<char> Storage(MostLineBytes + 1);
  for (uint64_t Number = 1; !Log.eof(); Number++) {
    Log.getline(Storage.data(), static_cast<std::streamsize>(Storage.size()));
    if (Log.bad())
      throw Error(withErrno("cannot read " + Path));
    std::string_view Line(Storage.data(), Log.gcount() - (Log.good() ? 1 : 0));
    if (Number == 1 && (startsWith(Line, "\xff\xfe") || startsWith(Line, "\xfe\xff")))
      throw Error(Path + " is UTF-16; save it as UTF-8");
    if (Log.fail() && !Log.eof()) {
      skip(Path, Number, "it is longer than 1 MiB");
      Log.clear();
      Log.ignore(std::numeric_limits<std::streamsize>::max(), '\n');
      continue;
    }
    if (Line.find_first_not_of(" \t\r\xef\xbb\xbf\xc2\xa0") == std::string_view::npos)
      continue;
    // syslog puts a date and a tag before it, and an editor a byte order mark.
    size_t Start = std::min(Line.find('{'), Line.size());
    const char *Why = add(Line.substr(Start));
    if (!Why)
      continue;
    skip(Path, Number, Why);
    // The report after a torn one starts on the same line.
    if (size_t Last = Line.rfind("{\"format\""); Last != std::string_view::npos && Last > Start)
      add(Line.substr(Last));
  }
}

} // namespace secheap::command
