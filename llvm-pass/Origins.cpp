#include "Origins.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/GlobalVariable.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Operator.h"

using namespace llvm;

namespace secheap {

static Value *withoutArithmetic(Value *Pointer) {
  // Unreachable code may refer to itself.
  constexpr unsigned MaxSteps = 64;
  for (unsigned Step = 0; Step < MaxSteps; Step++) {
    auto *Offset = dyn_cast<GEPOperator>(Pointer);
    // An offset from null is an address that came as an integer.
    if (!Offset || isa<ConstantPointerNull>(Offset->getPointerOperand()))
      break;
    Pointer = Offset->getPointerOperand();
  }
  return Pointer;
}

static bool isNoObject(const Value *Origin) {
  return isa<Constant>(Origin) && !isa<GlobalVariable>(Origin);
}

Value *Origins::of(Value *Address) {
  Value *Origin = find(Address);
  return isNoObject(Origin) ? nullptr : Origin;
}

Value *Origins::find(Value *Pointer) {
  Pointer = withoutArithmetic(Pointer);
  if (!isa<PHINode, SelectInst>(Pointer))
    return Pointer;
  if (Value *Found = Known.lookup(Pointer))
    return Found;

  constexpr size_t MaxVisited = 64;
  SmallSetVector<Value *, 8> Visited;
  SmallVector<Value *, 4> Sources;
  bool HasArithmetic = false;
  Visited.insert(Pointer);
  for (size_t Index = 0; Index < Visited.size() && Index < MaxVisited; Index++) {
    auto *Merge = dyn_cast<Instruction>(Visited[Index]);
    if (!isa_and_nonnull<PHINode, SelectInst>(Merge)) {
      Sources.push_back(Visited[Index]);
      continue;
    }
    for (Value *Input : drop_begin(Merge->operand_values(), isa<SelectInst>(Merge) ? 1 : 0)) {
      Value *Source = withoutArithmetic(Input);
      HasArithmetic |= Source != Input;
      Visited.insert(Source);
    }
  }
  // In a web too large to follow, the merged pointer is its own origin.
  if (Visited.size() > MaxVisited || Sources.empty())
    return Known[Pointer] = Pointer;
  if (Sources.size() == 1)
    return Known[Pointer] = Sources.front();
  if (all_of(Sources, isNoObject))
    return Known[Pointer] = Constant::getNullValue(Pointer->getType());
  return HasArithmetic ? carry(*cast<Instruction>(Pointer))
                       : static_cast<Value *>(Known[Pointer] = Pointer);
}

Value *Origins::carry(Instruction &Merge) {
  Instruction *Carrier = Merge.clone();
  Carrier->setName("origin");
  Carrier->insertBefore(Merge.getIterator());
  Known[&Merge] = Carrier;
  Known[Carrier] = Carrier;
  for (unsigned Index = isa<SelectInst>(Merge) ? 1 : 0; Index < Merge.getNumOperands(); Index++)
    Carrier->setOperand(Index, find(Merge.getOperand(Index)));
  // The origin of a loop's own pointer does not change within it.
  if (auto *Phi = dyn_cast<PHINode>(Carrier)) {
    if (Value *Only = Phi->hasConstantValue()) {
      Phi->replaceAllUsesWith(Only);
      Known.erase(Phi);
      Phi->eraseFromParent();
    }
  }
  return Known.lookup(&Merge);
}

} // namespace secheap
