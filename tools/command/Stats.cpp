// secheap stats: the statistics of running processes, read from outside.
#include "Commands.h"
#include "Json.h"
#include "Metrics.h"

#include "entry/figures_json.h"
#include "entry/figures_text.h"

#include <set>

namespace secheap::command {
namespace {

/// For entry::writeMembers.
class JsonWriter {
public:
  explicit JsonWriter(Json &Object) : Open{&Object} {}

  void number(const char *Key, uint64_t Value) { add(Key, Value); }
  void text(const char *Key, Text Value) { add(Key, stringOf(Value)); }
  void flag(const char *Key, bool Value) { add(Key, Value); }
  void openObject(const char *Key) { Open.push_back(&add(Key, Json::object())); }
  void openArray(const char *Key) { Open.push_back(&add(Key, Json::array())); }
  void closeObject() { Open.pop_back(); }
  void closeArray() { Open.pop_back(); }

private:
  Json &add(const char *Key, Json Value) {
    Json &Parent = *Open.back();
    return (Parent.is_array() ? Parent.emplace_back() : Parent[Key]) = std::move(Value);
  }

  std::vector<Json *> Open;
};

void printAsJson(const Sample &Taken) {
  Json Members = Json::object();
  JsonWriter Writer(Members);
  entry::writeMembers(Taken.Figures, Writer);
  printJson({{"pid", Taken.Id}, {"program", Taken.Program}, {"stats", Members}});
}

void printLine(Text Line) { std::cout << stringOf(Line) << '\n'; }

void printAsText(const Sample &Taken) {
  std::cout << coloured(Colour::Bold, std::to_string(Taken.Id) + ": " + printable(Taken.Program))
            << '\n';
  entry::FiguresText<printLine>::print(Taken.Figures);
}

} // namespace

int showStats(const StatsRequest &Asked) {
  int Status = 0;
  std::list<Sample> Samples;
  Words Missed;
  std::set<std::string> Seen; // A metric may not have the same labels twice.
  for (const std::string &Id : withoutHeapServers(Asked.Ids)) {
    try {
      if (Seen.insert(Id).second)
        Samples.emplace_back(Id);
    } catch (const Error &Failure) {
      printError(Failure.what());
      if (isProcessId(Id))
        Missed.push_back(Id);
      Status = Trouble;
    }
  }
  if (Asked.Prometheus)
    printMetrics(Samples, Missed);
  else
    for (const Sample &Each : Samples)
      (Asked.Json ? printAsJson : printAsText)(Each);
  return Status;
}

} // namespace secheap::command
