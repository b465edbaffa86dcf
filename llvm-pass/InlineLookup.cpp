#include "InlineLookup.h"

#include "secheap/inline_abi.h"

#include "llvm/IR/Module.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;
using namespace secheap::abi;

namespace secheap {

static Constant *pageMap(Module &M) {
  // Never local, so that a program without PIC gets no copy of it.
  auto *Map = cast<GlobalValue>(M.getOrInsertGlobal(v2::kMap, Type::getInt8Ty(M.getContext())));
  Map->setDSOLocal(false);
  return Map;
}

static Value *emitState(Value *StateWord, IRBuilderBase &Builder) {
  LoadInst *State = Builder.CreateLoad(Builder.getInt32Ty(), StateWord);
  State->setNoSanitizeMetadata();
  return State;
}

Lookup emitLookup(Value *Pointer, IRBuilderBase &Builder) {
  Module &M = *Builder.GetInsertBlock()->getModule();
  Type *Word = Builder.getInt64Ty();
  Type *Half = Builder.getInt32Ty();
  Constant *Map = pageMap(M);
  auto At = [&](Value *Base, int64_t Offset) {
    return Builder.CreatePtrAdd(Base, Builder.getInt64(Offset));
  };
  auto Load = [&](Type *Loaded, Value *From) {
    LoadInst *Made = Builder.CreateLoad(Loaded, From);
    Made->setNoSanitizeMetadata();
    return Made;
  };
  Value *Address = Builder.CreateFreeze(Builder.CreatePtrToInt(Pointer, Word));
  auto Bits = [&](unsigned From, unsigned To) {
    return Builder.CreateAnd(Builder.CreateLShr(Address, From), (uint64_t{1} << (To - From)) - 1);
  };

  unsigned AddressBits = v2::addressBits(Triple(M.getTargetTriple()).isX86());
  Value *Leaf =
      Load(Word, At(Builder.CreateGEP(Word, Map, Bits(v2::kLeafShift, AddressBits)), v2::kRootAt));
  Value *Row = Builder.CreatePtrAdd(
      Builder.CreatePtrAdd(Map, Leaf),
      Builder.CreateMul(Bits(v2::kChunkShift, v2::kLeafShift), Builder.getInt64(v2::kRowBytes)));
  // A load that the optimizer split could mix the halves of two rows.
  LoadInst *Scale = Load(Word, Row);
  Scale->setAlignment(Align(8));
  Scale->setAtomic(AtomicOrdering::Unordered);
  Value *Table = Load(Word, At(Row, 8));
  Value *Position = Builder.CreateZExt(
      Builder.CreateSub(Builder.CreateTrunc(Address, Half), Builder.CreateTrunc(Scale, Half)),
      Word);
  Value *Index = Builder.CreateLShr(Builder.CreateMul(Position, Builder.CreateLShr(Scale, 32)),
                                    v2::kMagicShift);
  Value *StateZero = At(Builder.CreateGEP(Half, Map, Table), v2::kForeignStateAt);
  Value *StateWord = Builder.CreateGEP(Half, StateZero, Index);
  Value *State = emitState(StateWord, Builder);
  // Foreign memory then seems to end at each 4 GiB boundary, where the runtime knows better.
  Value *Room = Builder.CreateSub(Builder.CreateZExt(State, Word), Position, "room");

  Value *Start = Builder.CreateAdd(
      Load(Word, At(StateZero, v2::kFirstAt)),
      Builder.CreateMul(Index, Load(Word, At(StateZero, v2::kSlotSizeAt))), "start");
  Value *End =
      Builder.CreateAdd(Load(Word, At(StateZero, v2::kOriginAt)), Builder.CreateZExt(State, Word));
  Value *Size = Builder.CreateBinaryIntrinsic(Intrinsic::usub_sat, End, Start, nullptr, "size");
  return {{Start, Size}, Room, StateWord, State};
}

Lookup emitRestOfLookup(Value *Pointer, BlockBounds Block, Value *StateWord,
                        IRBuilderBase &Builder) {
  Value *Offset =
      Builder.CreateSub(Builder.CreatePtrToInt(Pointer, Builder.getInt64Ty()), Block.Start);
  Value *Room = Builder.CreateBinaryIntrinsic(Intrinsic::usub_sat, Block.Size, Offset);
  // Foreign memory has so much room that it would seem negative.
  return {Block, Builder.CreateAnd(Room, INT64_MAX), StateWord, emitState(StateWord, Builder)};
}

BlockBounds emitBounds(const StaticObject &Object, IRBuilderBase &Builder) {
  return {Builder.CreatePtrToInt(Object.Base, Builder.getInt64Ty()), Object.emitSize(Builder)};
}

Value *emitHasChanged(const Lookup &Earlier, IRBuilderBase &Builder) {
  return Builder.CreateICmpNE(emitState(Earlier.StateWord, Builder), Earlier.State);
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

Value *emitRangeLeaves(BlockBounds Block, Value *Pointer, Value *Low, Value *High,
                       IRBuilderBase &Builder) {
  Value *Lowest = Builder.CreateAdd(Builder.CreatePtrToInt(Pointer, Builder.getInt64Ty()), Low);
  return emitLeaves(Block, Lowest, Builder.CreateSub(High, Low), Builder);
}

} // namespace secheap
