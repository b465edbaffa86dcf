#include "Parameters.h"

#include "llvm/ADT/SmallPtrSet.h"

using namespace llvm;

namespace secheap {

Assurance Parameters::of(const Value &Pointer) const {
  auto Found = Tallies.find(&Pointer);
  return Found != Tallies.end() && Found->second.CallsLeft == 0 ? Found->second.Least : Assurance();
}

bool Parameters::learnsFrom(const CallBase &Call) {
  const Function *Callee = Call.getCalledFunction();
  return Callee && Callee->hasLocalLinkage() && !Callee->isVarArg();
}

void Parameters::note(const CallBase &Call, unsigned Index, Assurance Given) {
  const Function &Callee = *Call.getCalledFunction();
  auto [Entry, IsNew] = Tallies.try_emplace(Callee.getArg(Index), Tally{Given, 0});
  Tally &Own = Entry->second;
  // A use that is no call is never noted, and so keeps the count above 0.
  if (IsNew)
    Own.CallsLeft = Callee.getNumUses();
  Own.CallsLeft--;
  Own.Least = {std::min(Own.Least.Bytes, Given.Bytes), Own.Least.Lasts && Given.Lasts};
}

std::vector<Function *> callersFirst(Module &M) {
  std::vector<Function *> Order;
  SmallPtrSet<const Function *, 32> Seen;
  SmallVector<std::pair<Function *, Value::user_iterator>, 16> Path;
  auto Visit = [&](Function &F) {
    if (!F.isDeclaration() && Seen.insert(&F).second)
      Path.emplace_back(&F, F.user_begin());
  };
  for (Function &Root : M) {
    for (Visit(Root); !Path.empty();) {
      auto &[F, Next] = Path.back();
      if (Next == F->user_end())
        Order.push_back(Path.pop_back_val().first);
      else if (auto *Call = dyn_cast<CallBase>(*Next++))
        Visit(*Call->getFunction());
    }
  }
  return Order;
}

} // namespace secheap
