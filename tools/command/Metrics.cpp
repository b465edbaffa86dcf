#include "Metrics.h"

#include "Json.h"
#include "Terminal.h"

#include "options/table.h"

#include <algorithm>

namespace secheap::command {
namespace {

using Labels = std::vector<std::pair<const char *, std::string>>;

/// One label that is not UTF-8 would make a collector refuse the whole file.
std::string labelValue(const std::string &Raw) {
  const std::string Valid =
      Json::parse(Json(printable(Raw)).dump(-1, ' ', false, Json::error_handler_t::replace));
  std::string Escaped;
  for (const char Each : Valid)
    Escaped.append(Each == '"' || Each == '\\' ? "\\" : "").push_back(Each);
  return '"' + Escaped + '"';
}

class Exposition {
public:
  void addProcess(const std::string &Id, const std::string &Program, bool IsUp) {
    Process = "pid=" + labelValue(Id) + ",program=" + labelValue(Program);
    addValue("up", "gauge", "Whether the process could be read, and SecHeap has its heap.", {},
             IsUp);
  }

  void add(const Sample &From) {
    addProcess(std::to_string(From.Id), From.Program, true);
    const entry::Figures &Figures = From.Figures;
    addIdentity(Figures);
#define SECHEAP_FIGURE(field, name, type, help)                                                    \
  if (Figures.field != entry::kAbsent)                                                             \
    addFigure(#name, #type, help, Figures.field);
#include "entry/figures.def"
    if (!Figures.isShadowed())
      entry::forEachEntropyRange(Figures, [&](const entry::EntropyRange &Range) {
        // Prometheus's conventions keep "bits" out of names.
        addValue("entropy", "gauge", "Bits of one draw, for blocks of these sizes in bytes.",
                 {{"from", std::to_string(Range.from)}, {"to", std::to_string(Range.to)}},
                 Range.bits);
      });
    addCounts(Figures);
    addOptions(*Figures.options);
  }

  void print() const {
    for (const Metric &Each : Metrics)
      std::cout << Each.Lines;
  }

private:
  struct Metric {
    std::string Name;
    std::string Lines;
  };

  void addIdentity(const entry::Figures &Figures) {
    addValue("info", "gauge", "The runtime that is at work in the process.",
             {{"version", SECHEAP_VERSION},
              {"backend", stringOf(Figures.backendName())},
              Figures.isShadowed() ? std::pair("allocator", stringOf(Figures.allocator))
                                   : std::pair("guard_method", stringOf(Figures.guardMethod())),
              {"settings", stringOf(Figures.sealName())}},
             1);
    if (Figures.isShadowed())
      addValue("table_of_blocks", "gauge", "Whether backend=shadow checks blocks.", {},
               Figures.hasIndex);
  }

  void addCounts(const entry::Figures &Figures) {
    for (size_t Kind = 0; Kind < report::kKinds; Kind++)
      addValue("errors", "counter", "Errors that were not suppressed, with their repeats.",
               {{"kind", report::kKindNames[Kind]}}, Figures.counts->errors[Kind].load());
    for (size_t Index = 0; Index < Figures.suppressions.count; Index++) {
      const report::LineCount &Each = Figures.suppressions.first[Index];
      addValue(
          "suppression_hits", "counter", "Errors that one line of the suppressions file let pass.",
          {{"line", std::to_string(Each.number)}, {"text", stringOf(Each.line)}}, Each.hits.load());
    }
  }

  void addOptions(const Options &InForce) {
    for (const OptionRow &Row : kOptionRows) {
      if (Row.type == OptionType::Flag || Row.type == OptionType::Number) {
        addValue("option", "gauge", "An option in force that is a number or a flag.",
                 {{"name", Row.name}}, Row.get(InForce));
        continue;
      }
      const Text Value =
          Row.type == OptionType::Path ? Row.path(InForce) : Row.word(Row.get(InForce));
      addValue("option_info", "gauge", "An option in force that is a word or a path.",
               {{"name", Row.name}, {"value", stringOf(Value)}}, 1);
    }
  }

  /// Prometheus counts time in seconds.
  void addFigure(const std::string &Figure, const char *Type, const char *Help, uint64_t Value) {
    const size_t Unit = Figure.rfind('_') + 1;
    if (Figure.substr(Unit) == "us")
      addValue(Figure.substr(0, Unit) + "seconds", Type, Help, {},
               static_cast<double>(Value) / 1e6);
    else
      addValue(Figure, Type, Help, {}, Value);
  }

  template <class Number>
  void addValue(const std::string &Figure, const std::string &Type, const std::string &Help,
                const Labels &More, Number Value) {
    const std::string Name = "secheap_" + Figure + (Type == "counter" ? "_total" : "");
    auto Found = std::find_if(Metrics.begin(), Metrics.end(),
                              [&](const Metric &Each) { return Each.Name == Name; });
    if (Found == Metrics.end())
      Found = Metrics.insert(
          Found, {Name, "# HELP " + Name + ' ' + Help + "\n# TYPE " + Name + ' ' + Type + '\n'});
    Found->Lines += Name + '{' + Process;
    for (const auto &[Label, Raw] : More)
      Found->Lines.append(",").append(Label).append("=").append(labelValue(Raw));
    Found->Lines += "} " + std::to_string(Value) + '\n';
  }

  std::string Process; ///< The labels of the one that is being added.
  std::vector<Metric> Metrics;
};

} // namespace

void printMetrics(const std::list<Sample> &Samples, const Words &Missed) {
  Exposition All;
  for (const Sample &Each : Samples)
    All.add(Each);
  for (const std::string &Id : Missed)
    All.addProcess(Id, programOf(Id), false);
  All.print();
}

} // namespace secheap::command
