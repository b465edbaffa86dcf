#include "Places.h"

#include "report/place.h"

#include <algorithm>
#include <sstream>

namespace secheap::command {
namespace {

using report::Excess;

Text textOf(const std::string &Whole) { return {Whole.data(), Whole.size()}; }

Text moduleOf(const Frame &One) {
  const Text Name = textOf(One.Module).fileName();
  return Name.contains(".so") ? Name : "";
}

/// For choosePlace().
struct Frames {
  const std::vector<Frame> &Stack;

  size_t count() const { return std::min<size_t>(Stack.size(), 64); }
  Text moduleAt(size_t Index) const { return moduleOf(Stack[Index]); }
  report::Naming namingAt(size_t Index) const {
    return report::namingOf(textOf(Stack[Index].Function));
  }
};

template <class Visitor> void forEachStep(const std::vector<Frame> &Stack, Visitor Visit) {
  Frames All = {Stack};
  for (uint64_t Chosen = report::choosePlace(All); Chosen != 0; Chosen &= Chosen - 1) {
    const Frame &One = Stack[__builtin_ctzll(Chosen)];
    Visit(One, report::toolchainNameOf(moduleOf(One)));
  }
}

/// The number before the first "byte WHERE" or "bytes WHERE", or 0.
uint64_t bytesThatAre(const std::string &Description, const std::string &Where) {
  const size_t End =
      std::min(Description.find(" byte " + Where), Description.find(" bytes " + Where));
  if (End == std::string::npos || End == 0)
    return 0;
  return std::strtoull(Description.c_str() + (Description.rfind(' ', End - 1) + 1), nullptr, 10);
}

} // namespace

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

Words sourcePlaceOf(const std::vector<Frame> &Stack) {
  Words Steps;
  forEachStep(Stack, [&](const Frame &One, Text Bare) {
    Steps.push_back(Bare.empty() ? describe(One) : std::string(Bare.data, Bare.size));
  });
  return Steps;
}

std::string stepsOf(const std::vector<Frame> &Stack) {
  // Of the functions at one address, the symbol table has only the outermost.
  std::vector<Frame> Calls;
  for (const Frame &One : Stack) {
    if (!Calls.empty() && Calls.back().Module == One.Module && Calls.back().Offset == One.Offset)
      Calls.pop_back();
    Calls.push_back(One);
  }
  FixedText<report::kPlaceBytes> Steps;
  forEachStep(Calls, [&](const Frame &One, Text Bare) {
    const Text Build = One.BuildId.empty() ? textOf(One.Module).fileName()
                                           : textOf(One.BuildId).first(report::kBuildDigits);
    if (!Bare.empty())
      report::addStep(Steps, {Bare, {}, false, 0});
    else if (!Build.empty())
      report::addStep(Steps, {textOf(One.Function), Build, false, One.Offset});
  });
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
