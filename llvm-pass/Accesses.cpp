#include "Accesses.h"

#include "OptOut.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Operator.h"

using namespace llvm;

namespace secheap {

MemoryAccesses plainAccessesOf(Instruction &I, Level Chosen) {
  MemoryAccesses Found;
  const DataLayout &Layout = I.getModule()->getDataLayout();
  auto Add = [&](Value *Address, TypeSize Size, bool Writes) {
    if ((Writes || Chosen == Level::All) && !Size.isScalable() && !Size.isZero() &&
        Address->getType()->getPointerAddressSpace() == 0 && !isOptedOut(I))
      Found.push_back({&I, Address, Size.getFixedValue(), Writes});
  };
  auto SizeOf = [&](const Value *V) { return Layout.getTypeStoreSize(V->getType()); };

  if (auto *Load = dyn_cast<LoadInst>(&I)) {
    Add(Load->getPointerOperand(), SizeOf(Load), false);
  } else if (auto *Store = dyn_cast<StoreInst>(&I)) {
    Add(Store->getPointerOperand(), SizeOf(Store->getValueOperand()), true);
  } else if (isa<AtomicRMWInst, AtomicCmpXchgInst>(I)) {
    Add(I.getOperand(0), SizeOf(I.getOperand(1)), true);
  } else if (auto *Intrinsic = dyn_cast<MemIntrinsic>(&I)) {
    // Those that the late stage left inline.
    if (const auto *Length = dyn_cast<ConstantInt>(Intrinsic->getLength())) {
      TypeSize Size = TypeSize::getFixed(Length->getZExtValue());
      if (auto *Copy = dyn_cast<MemTransferInst>(Intrinsic))
        Add(Copy->getRawSource(), Size, false);
      Add(Intrinsic->getRawDest(), Size, true);
    }
  } else if (auto *Call = dyn_cast<CallBase>(&I)) {
    for (unsigned Index = 0; Index < Call->arg_size(); Index++)
      if (Call->isByValArgument(Index))
        Add(Call->getArgOperand(Index), Layout.getTypeAllocSize(Call->getParamByValType(Index)),
            false);
  }
  return Found;
}

/// The scalar that a vector of addresses is computed from, or null.
static Value *commonOrigin(Value *Addresses) {
  while (auto *Step = dyn_cast<GEPOperator>(Addresses)) {
    Addresses = Step->getPointerOperand();
    if (!Addresses->getType()->isVectorTy())
      return Addresses;
  }
  return nullptr;
}

MemoryAccesses emitLanesOf(Instruction &I, Level Chosen) {
  auto *Call = dyn_cast<IntrinsicInst>(&I);
  if (!Call)
    return {};
  using namespace Intrinsic;
  ID Kind = Call->getIntrinsicID();
  bool Writes = Kind == masked_store || Kind == masked_scatter || Kind == masked_compressstore;
  bool Reads = Kind == masked_load || Kind == masked_gather || Kind == masked_expandload;
  bool IsCovered = Writes || (Reads && Chosen == Level::All);
  if (!IsCovered || isOptedOut(I))
    return {};
  // Counted from the end, as LLVM 22 dropped the alignment from the middle.
  Value *Mask = Call->getArgOperand(Call->arg_size() - (Writes ? 1 : 2));
  Value *Address = Call->getArgOperand(Writes ? 1 : 0);
  auto *Data = dyn_cast<FixedVectorType>(Writes ? Call->getArgOperand(0)->getType() : I.getType());
  if (!Data || Address->getType()->getPointerAddressSpace() != 0)
    return {};

  IRBuilder<> Builder(&I);
  uint64_t Bytes = I.getModule()->getDataLayout().getTypeStoreSize(Data->getElementType());
  bool IsPacked = Kind == masked_compressstore || Kind == masked_expandload;
  Value *Next = Address;
  MemoryAccesses Lanes;
  for (uint64_t Lane = 0; Lane < Data->getNumElements(); Lane++) {
    Value *IsOn = Builder.CreateExtractElement(Mask, Lane);
    if (Address->getType()->isVectorTy()) {
      Value *Own = Builder.CreateFreeze(Builder.CreateExtractElement(Address, Lane));
      Lanes.push_back({&I, Own, Bytes, Writes, IsOn, commonOrigin(Address)});
      continue;
    }
    Lanes.push_back({&I, Next, Bytes, Writes, IsOn});
    Value *Step = Builder.getInt64(Bytes);
    Next = Builder.CreatePtrAdd(
        Next, IsPacked ? Builder.CreateSelect(IsOn, Step, Builder.getInt64(0)) : Step);
  }
  return Lanes;
}

bool mayFree(const Instruction &I) {
  const auto *Call = dyn_cast<CallBase>(&I);
  return Call && !isa<IntrinsicInst>(Call) && !Call->hasFnAttr(Attribute::NoFree) &&
         !Call->onlyReadsMemory();
}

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

static bool isOutsideHeap(const Value *Origin) {
  if (const auto *Call = dyn_cast<IntrinsicInst>(Origin))
    return Call->getIntrinsicID() == Intrinsic::threadlocal_address;
  if (const auto *Parameter = dyn_cast<Argument>(Origin))
    return Parameter->hasByValAttr();
  return isa<AllocaInst, Constant>(Origin);
}

Value *Origins::of(Value *Address) {
  Value *Origin = find(Address);
  return isOutsideHeap(Origin) ? nullptr : Origin;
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
  if (all_of(Sources, isOutsideHeap))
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
