#include "BitFields.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/KnownBits.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace secheap {

static Value *onlyUserOf(Value *V) { return V && V->hasOneUse() ? V->user_back() : nullptr; }

/// The bits of the field that \p Word is loaded to read; all, if it is not so.
static APInt bitsRead(LoadInst &Word) {
  unsigned Width = Word.getType()->getIntegerBitWidth();
  const APInt *Shift = nullptr;
  const APInt *Mask = nullptr;
  Value *First = onlyUserOf(&Word);
  Value *Second = onlyUserOf(First);
  if (First && match(First, m_And(m_Specific(&Word), m_LowBitMask(Mask))))
    return *Mask;
  if (Second && match(Second, m_And(m_LShr(m_Specific(&Word), m_APInt(Shift)), m_LowBitMask(Mask))))
    return Mask->shl(*Shift);
  if (Second && match(Second, m_AShr(m_Shl(m_Specific(&Word), m_APInt(Shift)), m_Constant())))
    return APInt::getAllOnes(Width).lshr(*Shift);
  return APInt::getAllOnes(Width);
}

/// The store that puts \p Word back with one field changed, and the field's \p Bits; or null.
static StoreInst *storeOfField(LoadInst &Word, APInt &Bits) {
  const APInt *Kept = nullptr;
  Value *Cleared = onlyUserOf(&Word);
  Value *Set = onlyUserOf(Cleared);
  auto *Store = dyn_cast_or_null<StoreInst>(onlyUserOf(Set));
  Value *Field = nullptr;
  if (!Store || !Store->isSimple() || Store->getPointerOperand() != Word.getPointerOperand() ||
      Store->getParent() != Word.getParent() ||
      !match(Set, m_Or(m_And(m_Specific(&Word), m_APInt(Kept)), m_Value(Field))) ||
      any_of(make_range(Word.getIterator(), Store->getIterator()),
             [](Instruction &I) { return I.mayWriteToMemory(); }) ||
      !Kept->isSubsetOf(computeKnownBits(Field, Word.getDataLayout()).Zero))
    return nullptr;
  Bits = ~*Kept;
  return Store;
}

void narrowBitFields(Function &F) {
  SmallVector<LoadInst *, 16> Words;
  for (Instruction &I : instructions(F))
    // The word of a bit-field has no type for alias analysis.
    if (auto *Load = dyn_cast<LoadInst>(&I);
        Load && Load->isSimple() && Load->getType()->isIntegerTy() &&
        !Load->hasMetadata(LLVMContext::MD_tbaa) &&
        !isa<AllocaInst, Constant>(Load->getPointerOperand()->stripInBoundsConstantOffsets()))
      Words.push_back(Load);

  for (LoadInst *Word : Words) {
    APInt Bits = bitsRead(*Word);
    StoreInst *Store = storeOfField(*Word, Bits);
    if (Bits.isZero() || Bits.countl_zero() < 8)
      continue;
    // One or two bytes take one instruction, where three would take several.
    unsigned High = alignTo(Bits.getActiveBits(), 8);
    unsigned Low = isPowerOf2_32(High) ? 0 : alignDown(Bits.countr_zero(), 8);
    IRBuilder<> Builder(Word);
    Type *Narrow = Builder.getIntNTy(High - Low);
    Value *Address = Builder.CreatePtrAdd(Word->getPointerOperand(), Builder.getInt64(Low / 8));
    Align Aligned = commonAlignment(Word->getAlign(), Low / 8);
    Word->replaceAllUsesWith(Builder.CreateShl(
        Builder.CreateZExt(Builder.CreateAlignedLoad(Narrow, Address, Aligned), Word->getType()),
        Low));
    Word->eraseFromParent();
    if (!Store)
      continue;
    Builder.SetInsertPoint(Store);
    Builder.CreateAlignedStore(
        Builder.CreateTrunc(Builder.CreateLShr(Store->getValueOperand(), Low), Narrow), Address,
        Aligned);
    Store->eraseFromParent();
  }
}

} // namespace secheap
