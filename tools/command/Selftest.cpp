// secheap selftest: which defences hold on this host, under the current options.
#include "Commands.h"
#include "Json.h"
#include "Probes.h"
#include "Process.h"

#include <cmath>
#include <csignal>
#include <cstring>

#include <sys/wait.h>

namespace secheap::command {
namespace {

struct Result {
  std::string Name;
  bool IsPromised;
  bool Holds;
  std::string Detail;
};

Finished runChild(const std::string &Which, const char *Twin, const std::string &Text) {
  setenv("SECHEAP_OPTIONS", Text.c_str(), 1);
  return runToEnd({std::filesystem::read_symlink("/proc/self/exe"), ProbeArgument, Which, Twin},
                  /*WithErrors=*/true);
}

bool diedBy(const Finished &Child, int Signal) {
  return WIFSIGNALED(Child.Status) && WTERMSIG(Child.Status) == Signal;
}

/// What follows \p Label in its line.
std::string after(const std::string &Output, const std::string &Label) {
  size_t Start = Output.find(Label);
  if (Start == std::string::npos)
    return "";
  Start += Label.size();
  return Output.substr(Start, Output.find('\n', Start) - Start);
}

std::string endOf(const Finished &Child) {
  if (std::string Said = after(Child.Output, "SecHeap: "); !Said.empty())
    return Said;
  return WIFSIGNALED(Child.Status) ? strsignal(WTERMSIG(Child.Status))
                                   : "exit status " + std::to_string(WEXITSTATUS(Child.Status));
}

Result attempt(size_t Number, const Options &Chosen, std::string Text) {
  const Probe &Each = probes()[Number];
  if (!Each.IsPromised(Chosen))
    return {Each.Name, false, false, ""};
  if (Each.NeedsHeapOrStackOnly)
    Text += ":heap_or_stack_only=1:on_error=log";
  auto IsReported = [&](const Finished &Child) {
    return Child.Output.find(std::string("ERROR: SecHeap: ") + Each.Kind) != std::string::npos;
  };
  if (Each.By != Probe::Shows::Status)
    if (Finished Twin = runChild(std::to_string(Number), "right", Text);
        Twin.Status != 0 || IsReported(Twin))
      return {Each.Name, true, false, "a correct program failed: " + endOf(Twin)};

  Finished Child = runChild(std::to_string(Number), "wrong", Text);
  if (Each.By == Probe::Shows::Status)
    return {Each.Name, true, Child.Status == 0, Child.Status == 0 ? "" : endOf(Child)};
  if (Each.By == Probe::Shows::Fault && Chosen.on_error != OnError::Log)
    return {Each.Name, true, diedBy(Child, SIGSEGV), endOf(Child)};
  if (!IsReported(Child))
    return {Each.Name, true, false, Child.Status == 0 ? "not noticed" : endOf(Child)};
  if (Chosen.on_error == OnError::Log)
    return {Each.Name, true, true, std::string(Each.Kind) + ", logged but not stopped"};
  return {Each.Name, true, Each.NeedsHeapOrStackOnly || diedBy(Child, SIGABRT), Each.Kind};
}

struct Host {
  std::string Backend;
  std::string GuardMethod;
  double Entropy = 0;
};

/// Asks the runtime what is in force, and compares that with the options.
Host survey(const Options &Chosen, const std::string &Text, std::vector<Result> &Results) {
  Finished Child = runChild(EntropyProbe, "right", Text + ":stats=1");
  auto Stated = [&](const std::string &Label) { return after(Child.Output, "  " + Label + ": "); };
  Host Found = {Stated("backend"), Stated("guard method"),
                std::strtod(after(Child.Output, "measured: ").c_str(), nullptr)};
  const Words Backends = {"local", "server", "shadow"};
  Results.push_back({"back end", true,
                     Found.Backend == Backends[static_cast<size_t>(Chosen.backend)],
                     Found.Backend.empty() ? endOf(Child) : Found.Backend});
  Results.push_back({"read-only settings", true, Stated("settings") == "read-only", ""});

  bool OwnsHeap = Chosen.backend != BackendKind::Shadow;
  auto Promised = static_cast<int>(std::strtol(Stated("entropy").c_str(), nullptr, 10));
  // A distance lies between two draws, and so has more entropy than one.
  constexpr double Surplus = 1;
  Results.push_back({"entropy", OwnsHeap && Chosen.entropy_bits != 0,
                     Promised != 0 && Found.Entropy >= Promised + Surplus,
                     after(Child.Output, "measured: ") + " bits between blocks, " +
                         std::to_string(Promised) + " promised for each draw"});
  Results.push_back(
      {"guard method", OwnsHeap && Chosen.guard_percent != 0,
       Found.GuardMethod == "madvise" ||
           (Found.GuardMethod == "mprotect" && Chosen.guard_method != GuardMethod::Madvise),
       Found.GuardMethod});
  // A slot of several pages has guards only in its whole ones, which lowers the share a little.
  // Guards also fall at random: one slab's share varies by about 3 points, and this allows 5 times
  // that.
  const std::string Share = Stated("guard share");
  const std::string Budget = Stated("guard budget");
  const double Slabs = std::strtod(after(Share, "% of ").c_str(), nullptr) / 16;
  const double Least = std::max(0.8 * Chosen.guard_percent - 15 / std::sqrt(Slabs + 1), 1.0);
  Results.push_back({"guard share", OwnsHeap && Chosen.guard_percent != 0,
                     std::strtod(Share.c_str(), nullptr) >= Least,
                     Budget.empty() ? Share : Share + "; at most " + Budget});
  return Found;
}

const char *verdictOn(const Result &Each) {
  if (!Each.IsPromised)
    return "off";
  return Each.Holds ? "holds" : "fails";
}

void printAsText(const std::vector<Result> &Results, size_t Failures) {
  for (const Result &Each : Results) {
    Colour Shown = Each.Holds ? Colour::Green : Colour::Red;
    std::cout << coloured(Each.IsPromised ? Shown : Colour::Faint, padded(verdictOn(Each), 7))
              << (Each.Detail.empty() ? Each.Name : padded(Each.Name, 31) + printable(Each.Detail))
              << '\n';
  }
  if (Failures == 0)
    std::cout << "All that the options promise holds.\n";
  else
    std::cout << "Promises that fail: " << Failures << ".\n";
}

} // namespace

int selftest(const Settings &Given, bool AsJson) {
  std::string Text = Given.text();
  const Options Chosen = parse(Text);
  // The children's reports must come here, and not fill the user's log. They need no symbols.
  Text += "\nlog_path=stderr:log_format=text:help=0:stats=0:explain_faults=0:heap_or_stack_only=0:"
          "symbolize=0:exempt=0";
  preloadRuntime();

  std::vector<Result> Results;
  Host Found = survey(Chosen, Text, Results);
  for (size_t Number = 0; Number < probes().size(); Number++)
    Results.push_back(attempt(Number, Chosen, Text));

  size_t Failures = 0;
  Json Defences = Json::array();
  for (const Result &Each : Results) {
    Failures += Each.IsPromised && !Each.Holds;
    Defences.push_back({{"name", Each.Name}, {"result", verdictOn(Each)}, {"detail", Each.Detail}});
  }
  if (AsJson)
    printJson({{"ok", Failures == 0},
               {"backend", Found.Backend},
               {"guard_method", Found.GuardMethod},
               {"entropy_bits", Found.Entropy},
               {"defences", Defences}});
  else
    printAsText(Results, Failures);
  return Failures == 0 ? 0 : 1;
}

} // namespace secheap::command
