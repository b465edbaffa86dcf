#include "Accesses.h"

#include "CheckHelpers.h"
#include "OptOut.h"

#include "llvm/IR/IntrinsicInst.h"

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

bool mayFree(const Instruction &I) {
  const auto *Call = dyn_cast<CallBase>(&I);
  return Call && !isa<IntrinsicInst>(Call) && !Call->hasFnAttr(Attribute::NoFree) &&
         !Call->onlyReadsMemory() && !isColdCall(*Call);
}

} // namespace secheap
