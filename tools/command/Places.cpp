#include "Places.h"

#include "report/place.h"
#include "report/stack.h"

#include <algorithm>

namespace secheap::command {
namespace {

using report::Excess;

Text moduleOf(const Frame &One) {
  const Text Name = textOf(One.Module).fileName();
  return Name.contains(".so") ? Name : "";
}

/// The frames of one address: the functions that were inlined there, innermost first, and then the
/// one that the symbol table has.
using Call = std::vector<Frame>;

/// For choosePlace().
class Calls {
public:
  explicit Calls(const std::vector<Frame> &Stack) {
    for (const Frame &One : Stack) {
      if (All.empty() || !isInlinedInto(All.back().back(), One))
        All.emplace_back();
      All.back().push_back(One);
    }
  }

  size_t count() const { return std::min(All.size(), report::kMostFrames); }
  Text moduleAt(size_t Index) const { return moduleOf(All[Index].back()); }
  report::Naming namingAt(size_t Index) const {
    return report::namingOf(textOf(All[Index].back().Function));
  }

  std::vector<Call> ofPlace() {
    std::vector<Call> Steps;
    for (uint64_t Chosen = report::choosePlace(*this); Chosen != 0; Chosen &= Chosen - 1)
      Steps.push_back(All[__builtin_ctzll(Chosen)]);
    return Steps;
  }

private:
  /// A recursion repeats an address too, but with the same function.
  static bool isInlinedInto(const Frame &Inner, const Frame &Outer) {
    return Inner.Module == Outer.Module && Inner.Offset == Outer.Offset &&
           Inner.Function != Outer.Function;
  }

  std::vector<Call> All;
};

Text toolchainNameOf(const Call &Step) { return report::toolchainNameOf(moduleOf(Step.back())); }

/// The number before the first "byte WHERE" or "bytes WHERE", or 0.
uint64_t bytesThatAre(const std::string &Description, const std::string &Where) {
  const size_t End =
      std::min(Description.find(" byte " + Where), Description.find(" bytes " + Where));
  if (End == std::string::npos || End == 0)
    return 0;
  return std::strtoull(Description.c_str() + (Description.rfind(' ', End - 1) + 1), nullptr, 10);
}

} // namespace

std::string describe(const Frame &One) {
  std::string Where = One.File.empty() ? "(" + One.Module + "+" + inHex(One.Offset) + ")"
                                       : One.File + ":" + std::to_string(One.Line);
  return One.Function.empty() ? Where : One.Function + " " + Where;
}

Words sourcePlaceOf(const std::vector<Frame> &Stack) {
  Words Lines;
  for (const Call &Step : Calls(Stack).ofPlace()) {
    if (const Text Bare = toolchainNameOf(Step); !Bare.empty())
      Lines.push_back(stringOf(Bare));
    else
      std::transform(Step.begin(), Step.end(), std::back_inserter(Lines), describe);
  }
  return Lines;
}

std::string ownCallOf(const std::vector<Frame> &Stack) {
  const std::vector<Call> Steps = Calls(Stack).ofPlace();
  if (Steps.empty())
    return "";
  Words Lines;
  for (const Frame &One : Steps.back())
    if (&One == &Steps.back().back() || report::isSourceFile(textOf(One.File)))
      Lines.push_back(describe(One));
  return joined(Lines, ", from ");
}

std::string stepsOf(const std::vector<Frame> &Stack) {
  FixedText<report::kPlaceBytes> Steps;
  for (const Call &Step : Calls(Stack).ofPlace()) {
    const Frame &One = Step.back();
    const Text Build = One.BuildId.empty() ? textOf(One.Module).fileName()
                                           : textOf(One.BuildId).first(report::kBuildDigits);
    if (const Text Bare = toolchainNameOf(Step); !Bare.empty())
      report::addStep(Steps, {Bare, {}, false, 0});
    else if (!Build.empty())
      report::addStep(Steps, {textOf(One.Function), Build, false, One.Offset});
  }
  return Steps.terminated();
}

Excess excessInWords(const Place &Report) {
  constexpr size_t Canary = 8;
  constexpr size_t Lead = 64;
  const Text Said = textOf(Report.Description);
  if (!textOf(Report.Kind).endsWith("overflow"))
    return {};
  if (Said.contains("damaged canary"))
    return Said.contains("before the start") ? Excess::beforeStart(Lead) : Excess::pastEnd(Canary);
  if (Report.Called == "load" || Report.Called == "store")
    return Excess::any();
  if (const uint64_t Before = bytesThatAre(Report.Description, "before the start"))
    return Excess::beforeStart(Before);
  const uint64_t Past = bytesThatAre(Report.Description, "past the end");
  return Past != 0 ? Excess::pastEnd(Past) : Excess::any();
}

} // namespace secheap::command
