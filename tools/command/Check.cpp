// secheap check: whether SecHeap stops the mistakes of a file or a process, and what is
// instrumented.
#include "Commands.h"
#include "Inspection.h"
#include "Json.h"
#include "LiveRuntime.h"

#include <algorithm>

namespace secheap::command {
namespace {

struct Verdict {
  std::string Name;
  std::string Reason;
  bool Passes;
};

bool hasInstrumentedCode(const Inspection &Found) {
  return std::any_of(Found.Sources.begin(), Found.Sources.end(),
                     [](const auto &Each) { return Each.second.HasCode; });
}

bool isOutOfReach(const Inspection &Found) { return Found.IsStatic && !hasInstrumentedCode(Found); }

int rankOf(const std::string &Level) {
  const Words Levels = {"all", "writes", "calls"};
  return static_cast<int>(Levels.end() - std::find(Levels.begin(), Levels.end(), Level));
}

void requireLevel(Inspection &Found, const std::string &Level) {
  if (Level.empty() || !Found.Objection.empty())
    return;
  if (Found.Sources.empty())
    Found.Objection = "none of it is instrumented";
  else if (!hasInstrumentedCode(Found) && !Found.IsLibrary) // A library may be all data.
    Found.Objection = "none of its code is instrumented";
  for (const auto &[Module, Each] : Found.Sources)
    if (Each.HasCode && rankOf(Each.Level) < rankOf(Level))
      Found.Objection = Each.Name + " has level " + Each.Level + ", not " + Level;
}

Verdict verdictOn(const Inspection &Found) {
  if (!Found.Objection.empty())
    return {"not protected", Found.Objection, false};
  if (Found.IsLibrary)
    return {"depends on its host",
            "it is checked only in a program that links or preloads the runtime", true};
  if (!Found.Unenforced.empty())
    return {"not enforced", joined(Found.Unenforced, "; "), false};
  // It passes, since an enforcing service keeps its suppressions until the bugs are fixed.
  if (Found.Suppressions != 0)
    return {"enforced with exceptions",
            std::to_string(Found.Suppressions) +
                (Found.Suppressions == 1 ? " suppression lets" : " suppressions let") +
                " known mistakes happen",
            true};
  return {"protected", "", true};
}

void printAsText(const std::string &Target, const Inspection &Found, const Verdict &Given) {
  const Colour Shade = !Given.Passes          ? Colour::Red
                       : Given.Reason.empty() ? Colour::Green
                                              : Colour::Bold;
  std::cout << printable(Target) << ": " << coloured(Shade, Given.Name)
            << (Given.Reason.empty() ? "" : ": ") << printable(Given.Reason)
            << "\n  runtime: " << Found.Runtime << '\n';
  for (const std::string &Remark : Found.Remarks)
    std::cout << "  " << Remark << '\n';
  if (Found.Objection.empty() && isOutOfReach(Found))
    std::cout << "  libc calls: not checked, since only the compiler can in a static program\n";
  std::cout << "  instrumented objects: " << Found.Sources.size() << '\n';
  for (const auto &[Module, Each] : Found.Sources)
    std::cout << "    " << padded(Each.HasCode ? printable(Each.Level) : "data", 8)
              << printable(Each.Name) << (Each.StrictFields ? ", with strict fields" : "")
              << (Module == Target ? "" : ", in " + printable(Module)) << '\n';
}

void printAsJson(const std::string &Target, const Inspection &Found, const Verdict &Given) {
  Json Objects = Json::array();
  for (const auto &[Module, Each] : Found.Sources)
    Objects.push_back({{"source", Each.Name},
                       {"level", Each.Level},
                       {"has_code", Each.HasCode},
                       {"strict_fields", Each.StrictFields},
                       {"module", Module}});
  printJson(
      {{"target", Target},
       {"verdict", Given.Name},
       {"protected", Given.Passes && Found.IsLibrary ? Json() : Json(Given.Passes)},
       {"reason", Given.Reason.empty() ? Json() : Json(Given.Reason)},
       {"runtime", Found.Runtime},
       {"checks_calls", Found.Objection.empty() && !Found.HasCallsOff && !isOutOfReach(Found)},
       {"suppressions", Found.Suppressions},
       {"remarks", Found.Remarks},
       {"objects", Objects}});
}

int checkOne(const std::string &Target, const CheckRequest &Asked) {
  std::error_code Ignored;
  const bool IsProcess = isProcessId(Target) && !std::filesystem::is_regular_file(Target, Ignored);
  Inspection Found = IsProcess ? inspectProcess(Target) : inspectFile(Target);
  requireLevel(Found, Asked.Level);
  const Verdict Given = verdictOn(Found);
  (Asked.Json ? printAsJson : printAsText)(Target, Found, Given);
  return Given.Passes ? 0 : 1;
}

} // namespace

int check(const CheckRequest &Asked) {
  int Status = 0;
  for (const std::string &Target : withoutHeapServers(Asked.Targets)) {
    try {
      Status = std::max(Status, checkOne(Target, Asked));
    } catch (const std::exception &Failure) {
      printError(Failure.what());
      // A script that reads only the lines must not take silence for a pass.
      if (Asked.Json)
        printJson({{"target", Target},
                   {"verdict", "unknown"},
                   {"protected", false},
                   {"reason", Failure.what()}});
      Status = Trouble;
    }
  }
  return Status;
}

} // namespace secheap::command
