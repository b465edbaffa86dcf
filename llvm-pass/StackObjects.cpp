#include "StackObjects.h"

#include "CheckHelpers.h"
#include "OptOut.h"
#include "secheap/inline_abi.h"

#include "llvm/ADT/Statistic.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace secheap::abi;

#define DEBUG_TYPE "secheap"
ALWAYS_ENABLED_STATISTIC(NumLocals, "Stack objects made known to the runtime");

namespace secheap {
namespace {

SmallVector<IntrinsicInst *, 4> lifetimeMarkersOf(AllocaInst &Local) {
  SmallVector<IntrinsicInst *, 4> Markers;
  for (User *By : Local.users())
    if (auto *Marker = dyn_cast<IntrinsicInst>(By); Marker && Marker->isLifetimeStartOrEnd())
      Markers.push_back(Marker);
  return Markers;
}

bool isArray(const AllocaInst &Local) {
  return Local.isArrayAllocation() || Local.getAllocatedType()->isArrayTy();
}

/// Not counting the arrays by which clang pads a type, or those in a union, such as a string's.
bool holdsBuffer(const Type &Held) {
  if (Held.isArrayTy())
    return Held.getArrayNumElements() >= 8 || !Held.getArrayElementType()->isIntegerTy(8);
  const auto *Record = dyn_cast<StructType>(&Held);
  return Record && !(Record->hasName() && Record->getName().starts_with("union.")) &&
         any_of(Record->elements(), [](const Type *Member) { return holdsBuffer(*Member); });
}

bool canBeRecorded(const AllocaInst &Local) {
  TypeSize Size = Local.getDataLayout().getTypeAllocSize(Local.getAllocatedType());
  return !Size.isScalable() && !Size.isZero() && !Local.isSwiftError() &&
         !Local.isUsedWithInAlloca() && Local.getAddressSpace() == 0 &&
         !holdsRegisters(*Local.getAllocatedType());
}

/// Nothing of the frame is in use from a tail call on, and code after one would cost it its jump.
Instruction *beforeTailCall(Instruction *Place) {
  for (Instruction *I = Place->getPrevNode(); I; I = I->getPrevNode()) {
    if (I->isLifetimeStartOrEnd())
      continue;
    auto *Call = dyn_cast<CallInst>(I);
    return Call && Call->isTailCall() ? Call : Place;
  }
  return Place;
}

class Recorder {
public:
  explicit Recorder(Function &F) : F(F), M(*F.getParent()), Builder(F.getContext()) {
    for (Instruction &I : instructions(F)) {
      if (isa<ReturnInst, ResumeInst>(I))
        Exits.push_back(beforeTailCall(&I));
      else if (auto *Call = dyn_cast<IntrinsicInst>(&I);
               Call && Call->getIntrinsicID() == Intrinsic::stackrestore)
        Restores.push_back(Call);
    }
  }

  void recordStatic(AllocaInst &Old) {
    Type *Held = Old.getAllocatedType();
    if (Old.isArrayAllocation())
      Held = ArrayType::get(Held, cast<ConstantInt>(Old.getArraySize())->getZExtValue());
    uint64_t Bytes = M.getDataLayout().getTypeAllocSize(Held);
    uint64_t Lead = leadFor(Old);
    // Not arrays of bytes, by which the stack protector would sort it among the buffers.
    SmallVector<Type *, 8> Fields(Lead / 8, Builder.getInt64Ty());
    Fields.push_back(Held);
    Fields.append((v2::stampAfter(Bytes) - alignTo(Bytes, 8)) / 8 + 1, Builder.getInt64Ty());
    Builder.SetInsertPoint(&Old);
    AllocaInst *New = Builder.CreateAlloca(StructType::get(F.getContext(), Fields));
    SmallVector<IntrinsicInst *, 4> Markers = lifetimeMarkersOf(Old);
    for (IntrinsicInst *Marker : Markers) {
      Marker->setArgOperand(Marker->arg_size() - 1, New);
      if (Marker->arg_size() == 2) // The size, before LLVM 22.
        Marker->setArgOperand(0, Builder.getInt64(-1));
    }
    Instruction *Begin = &*Old.getParent()->getFirstNonPHIOrDbgOrAlloca();
    Instruction *Ready = Old.comesBefore(Begin) ? Begin : Old.getNextNode();
    Builder.SetInsertPoint(Ready);
    Value *Start = replace(Old, *New, Lead);

    Value *Granules = Builder.getInt64(Lead + v2::stampAfter(Bytes) + 8);
    bool HasStart = false;
    bool HasEnd = false;
    for (IntrinsicInst *Marker : Markers) {
      if (Marker->getIntrinsicID() == Intrinsic::lifetime_start) {
        HasStart = true;
        emitEnter(Marker->getNextNode(), Start, Builder.getInt64(Bytes), Lead);
      } else {
        HasEnd = true;
        emitLeave(beforeTailCall(Marker), New, Granules);
      }
    }
    if (!HasStart)
      emitEnter(Ready, Start, Builder.getInt64(Bytes), Lead);
    for (Instruction *Exit : Exits)
      if (!HasEnd)
        emitLeave(Exit, New, Granules);
    Replaced.push_back(&Old);
  }

  void recordDynamic(AllocaInst &Old) {
    Builder.SetInsertPoint(&Old);
    uint64_t Lead = leadFor(Old);
    Value *Bytes = Builder.CreateMul(
        Builder.CreateZExtOrTrunc(Old.getArraySize(), Builder.getInt64Ty()),
        Builder.getInt64(M.getDataLayout().getTypeAllocSize(Old.getAllocatedType())));
    // The stack pointer moves by whole granules, which makes room for the stamp's alignment.
    AllocaInst *New = Builder.CreateAlloca(Builder.getInt8Ty(),
                                           Builder.CreateAdd(Bytes, Builder.getInt64(Lead + 8)));
    for (IntrinsicInst *Marker : lifetimeMarkersOf(Old))
      Replaced.push_back(Marker);
    emitEnter(&Old, replace(Old, *New, Lead), Bytes, Lead);
    Replaced.push_back(&Old);
    HasDynamic = true;
  }

  void finish() {
    if (HasDynamic) {
      Builder.SetInsertPoint(F.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
      Value *Top = Builder.CreateStackSave();
      for (Instruction *Exit : Exits)
        emitLeaveBelow(Exit, Top);
      for (IntrinsicInst *Restore : Restores)
        emitLeaveBelow(Restore, Restore->getArgOperand(0));
    }
    for (Instruction *Old : Replaced)
      Old->eraseFromParent();
  }

private:
  /// An index below an array's start should land in no other object.
  static uint64_t leadFor(const AllocaInst &Local) {
    constexpr uint64_t MaxLead = 64;
    uint64_t Lead = std::max(v2::kLeadBytes, Local.getAlign().value());
    return isArray(Local) && Lead <= MaxLead ? Lead : 0;
  }

  Value *replace(AllocaInst &Old, AllocaInst &New, uint64_t Lead) {
    New.setAlignment(std::max(Old.getAlign(), Align(v2::kGranule)));
    New.copyMetadata(Old);
    New.takeName(&Old);
    Value *Start =
        Lead == 0 ? &New : Builder.CreateConstInBoundsGEP1_64(Builder.getInt8Ty(), &New, Lead);
    Old.replaceAllUsesWith(Start);
    return Start;
  }

  void emitCall(StringRef Name, ArrayRef<Value *> Arguments) {
    FunctionCallee Callee = M.getOrInsertFunction(Name, typeOfCall(Builder.getVoidTy(), Arguments));
    CallInst *Call = Builder.CreateCall(Callee, Arguments);
    Call->setDoesNotThrow();
    Call->setTailCallKind(CallInst::TCK_NoTail);
  }

  void emitEnter(Instruction *Before, Value *Start, Value *Bytes, uint64_t Lead) {
    Builder.SetInsertPoint(Before);
    Value *ReturnPlace =
        Builder.CreateIntrinsic(Intrinsic::addressofreturnaddress, {Builder.getPtrTy()}, {});
    emitCall(v2::kEnter,
             {Start, Bytes, Builder.CreatePtrAdd(ReturnPlace, Builder.getInt64(Lead != 0))});
  }

  void emitLeave(Instruction *Before, Value *Low, Value *Bytes) {
    Builder.SetInsertPoint(Before);
    emitCall(v2::kLeave, {Low, Bytes});
  }

  void emitLeaveBelow(Instruction *Before, Value *Top) {
    Builder.SetInsertPoint(Before);
    Value *Low = Builder.CreateStackSave();
    emitLeave(Before, Low, Builder.CreatePtrDiff(Builder.getInt8Ty(), Top, Low));
  }

  Function &F;
  Module &M;
  IRBuilder<> Builder;
  SmallVector<Instruction *, 4> Exits;
  SmallVector<IntrinsicInst *, 4> Restores;
  SmallVector<Instruction *, 8> Replaced;
  bool HasDynamic = false;
};

} // namespace

Locals chooseLocals(Function &F, Exposures &Exposed) {
  Locals Wanted;
  if (!hasCheckedAccesses(F) || F.isPresplitCoroutine())
    return Wanted;
  Locals Others; // That a lookup may meet.
  for (Instruction &I : instructions(F)) {
    auto *Local = dyn_cast<AllocaInst>(&I);
    Exposure How = Local ? Exposed.of(*Local) : Exposure::None;
    if (How == Exposure::None)
      continue;
    // Code that has any other object by reference touches only what its type allows.
    bool IsBuffer = isArray(*Local) || any_of(Local->getAllocatedType()->subtypes(),
                                              [](const Type *Part) { return holdsBuffer(*Part); });
    bool IsWanted =
        How >= (IsBuffer ? Exposure::ByReference : Exposure::Escapes) && canBeRecorded(*Local);
    (IsWanted ? Wanted : Others).push_back(Local);
  }

  // A record that longjmp has left behind is believed when the same function runs at the same depth
  // again. So an object without a record may not share its place with one that has one.
  if (all_of(Wanted, [](AllocaInst *Local) { return lifetimeMarkersOf(*Local).empty(); }))
    return Wanted;
  for (AllocaInst *Local : Others) {
    constexpr uint64_t MaxUnshared = 128;
    std::optional<TypeSize> Size = Local->getAllocationSize(F.getDataLayout());
    if (canBeRecorded(*Local) && Size && Size->getFixedValue() > MaxUnshared)
      Wanted.push_back(Local);
    else
      for (IntrinsicInst *Marker : lifetimeMarkersOf(*Local))
        Marker->eraseFromParent();
  }
  return Wanted;
}

void recordLocals(Function &F, const Locals &Chosen) {
  F.removeFnAttr(Attribute::Memory);
  // Inlined at link time, it would share places with its caller's objects.
  if (!F.hasFnAttribute(Attribute::AlwaysInline))
    F.addFnAttr(Attribute::NoInline);
  Recorder Objects(F);
  for (AllocaInst *Local : Chosen)
    Local->isStaticAlloca() ? Objects.recordStatic(*Local) : Objects.recordDynamic(*Local);
  Objects.finish();
  NumLocals += Chosen.size();
}

} // namespace secheap
