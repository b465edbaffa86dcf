#include "InlineLookup.h"

#include "secheap/inline_abi.h"

#include "llvm/IR/Module.h"

using namespace llvm;
using namespace secheap::abi;

namespace secheap {

static Constant *root(Module &M) {
  // Never local, so that a program without PIC gets no copy of it.
  auto *Root = cast<GlobalValue>(M.getOrInsertGlobal(v1::kRoot, Type::getInt8Ty(M.getContext())));
  Root->setDSOLocal(false);
  return Root;
}

/// Stands in for a missing table: one live block from address 0 on. Its first word, which is 0,
/// also stands in for the entry of a missing leaf.
static Constant *foreignTable(Module &M) {
  constexpr StringLiteral Name = "secheap.foreign";
  if (GlobalVariable *Known = M.getNamedGlobal(Name))
    return Known;
  uint64_t Words[v1::kStates + 1] = {};
  Words[v1::kSlotSize] = INT64_MAX;
  Words[v1::kStates] = 1;
  Constant *Contents = ConstantDataArray::get(M.getContext(), Words);
  return new GlobalVariable(M, Contents->getType(), /*isConstant=*/true,
                            GlobalValue::PrivateLinkage, Contents, Name);
}

Lookup emitLookup(Value *Pointer, IRBuilderBase &Builder) {
  Module &M = *Builder.GetInsertBlock()->getModule();
  Type *Word = Builder.getInt64Ty();
  Type *Ptr = Builder.getPtrTy();
  Constant *Foreign = foreignTable(M);
  auto Load = [&](Type *Loaded, Value *From) {
    LoadInst *Made = Builder.CreateLoad(Loaded, From);
    Made->setNoSanitizeMetadata();
    return Made;
  };
  Value *Address = Builder.CreateFreeze(Builder.CreatePtrToInt(Pointer, Word));
  auto EntryIn = [&](Value *Array, unsigned Shift) {
    return Builder.CreateGEP(Ptr, Array,
                             Builder.CreateAnd(Builder.CreateLShr(Address, Shift), v1::kIndexMask));
  };

  Value *Leaf = Load(Ptr, EntryIn(root(M), v1::kRootShift));
  Value *Entry = EntryIn(Leaf, v1::kLeafShift);
  Value *Table = Load(Ptr, Builder.CreateSelect(Builder.CreateIsNull(Leaf), Foreign, Entry));
  Table = Builder.CreateSelect(Builder.CreateIsNull(Table), Foreign, Table);
  auto WordAt = [&](v1::TableWord Which) { return Builder.CreateConstGEP1_64(Word, Table, Which); };

  Value *Base = Load(Word, WordAt(v1::kBase));
  Value *Offset = Builder.CreateSub(Address, Base);
  Offset = Builder.CreateAnd(Offset, Load(Word, WordAt(v1::kMask)));
  Value *Index = Builder.CreateMul(Offset, Load(Word, WordAt(v1::kReciprocal)));
  Index = Builder.CreateLShr(Index, v1::kReciprocalShift);
  Value *SlotSize = Load(Word, WordAt(v1::kSlotSize));
  Value *StateWord = Builder.CreateGEP(Builder.getInt16Ty(), WordAt(v1::kStates), Index);
  Value *State = Builder.CreateSExt(Load(Builder.getInt16Ty(), StateWord), Word);
  Value *Start = Builder.CreateAdd(Base, Builder.CreateMul(Index, SlotSize), "start");
  Value *IsLive = Builder.CreateICmpSGT(State, Builder.getInt64(0));
  Value *Size =
      Builder.CreateSelect(IsLive, Builder.CreateSub(SlotSize, State), Builder.getInt64(0), "size");
  Value *Room = Builder.CreateSub(Builder.CreateAdd(Start, Size), Address, "room");
  return {{Start, Size}, Room, StateWord, State};
}

Value *emitHasChanged(const Lookup &Earlier, IRBuilderBase &Builder) {
  LoadInst *Now = Builder.CreateLoad(Builder.getInt16Ty(), Earlier.StateWord);
  Now->setNoSanitizeMetadata();
  return Builder.CreateICmpNE(Now, Builder.CreateTrunc(Earlier.State, Now->getType()));
}

Lookup emitRenewal(Lookup Earlier, IRBuilderBase &Builder) {
  Value *HasChanged = emitHasChanged(Earlier, Builder);
  for (Value **Bytes : {&Earlier.Bounds.Size, &Earlier.Room})
    *Bytes = Builder.CreateSelect(HasChanged, Builder.getInt64(0), *Bytes);
  return Earlier;
}

Value *emitLeaves(BlockBounds Block, Value *Address, Value *Bytes, IRBuilderBase &Builder) {
  // The limit depends on the block alone, so code generation moves it out of loops.
  Value *Last = Builder.CreateSub(Bytes, Builder.getInt64(1));
  Value *Limit = Builder.CreateBinaryIntrinsic(Intrinsic::usub_sat, Block.Size, Last);
  return Builder.CreateICmpUGE(Builder.CreateSub(Address, Block.Start), Limit);
}

} // namespace secheap
