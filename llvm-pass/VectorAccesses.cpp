#include "VectorAccesses.h"

#include "OptOut.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Operator.h"

using namespace llvm;

namespace secheap {
namespace {

/// What an intrinsic touches. Without a mask it is one piece of Bytes.
struct Shape {
  Value *Address; ///< A pointer, or a vector of them.
  bool Writes;
  uint64_t Bytes; ///< Of a lane.
  unsigned Lanes = 1;
  Value *Mask = nullptr; ///< A vector whose highest bits count, or an integer with a bit a lane.
  bool IsPacked = false; ///< The lanes that are on follow each other.
  Value *Indices = nullptr;
  uint64_t Scale = 0; ///< Of the indices.
};

unsigned lanesOf(const Value &Vector) {
  return cast<FixedVectorType>(Vector.getType())->getNumElements();
}

uint64_t bytesOf(const IntrinsicInst &Call, Type *Of) {
  return Call.getDataLayout().getTypeStoreSize(Of);
}

std::optional<Shape> masked(IntrinsicInst &Call, Value *Address, Value *Mask, Value *Data) {
  if (!isa<FixedVectorType>(Data->getType()))
    return std::nullopt;
  return Shape{Address, Data != &Call, bytesOf(Call, Data->getType()->getScalarType()),
               lanesOf(*Data), Mask};
}

std::optional<Shape> genericShapeOf(IntrinsicInst &Call) {
  using namespace Intrinsic;
  ID Kind = Call.getIntrinsicID();
  bool Writes = Kind == masked_store || Kind == masked_scatter || Kind == masked_compressstore;
  if (!Writes && Kind != masked_load && Kind != masked_gather && Kind != masked_expandload)
    return std::nullopt;
  // Counted from the end, as LLVM 22 dropped the alignment from the middle.
  std::optional<Shape> Found = masked(Call, Call.getArgOperand(Writes ? 1 : 0),
                                      Call.getArgOperand(Call.arg_size() - (Writes ? 1 : 2)),
                                      Writes ? Call.getArgOperand(0) : &Call);
  if (Found)
    Found->IsPacked = Kind == masked_compressstore || Kind == masked_expandload;
  return Found;
}

std::optional<Shape> x86ShapeOf(IntrinsicInst &Call, StringRef Name) {
  auto Argument = [&](unsigned Index) { return Call.getArgOperand(Index); };
  auto Indexed = [&](Value *Address, Value *Mask, Value *Data) {
    std::optional<Shape> Found = masked(Call, Address, Mask, Data);
    if (Found) {
      Found->Indices = Argument(2);
      Found->Lanes = std::min(Found->Lanes, lanesOf(*Argument(2)));
      Found->Scale = cast<ConstantInt>(Argument(4))->getZExtValue();
    }
    return Found;
  };
  if (Name.contains(".ldu.dq"))
    return Shape{Argument(0), false, bytesOf(Call, Call.getType())};
  if (Name == "sse2.maskmov.dqu")
    return masked(Call, Argument(2), Argument(1), Argument(0));
  if (Name.contains(".maskload."))
    return masked(Call, Argument(0), Argument(1), &Call);
  if (Name.contains(".maskstore."))
    return masked(Call, Argument(0), Argument(1), Argument(2));
  if (Name.starts_with("avx2.gather.") || Name.starts_with("avx512.mask.gather"))
    return Indexed(Argument(1), Argument(3), &Call);
  if (Name.starts_with("avx512.mask.scatter"))
    return Indexed(Argument(0), Argument(1), Argument(3));
  // As in pmovus.qb.mem, whose last letter is the size that each lane is cut to.
  if (size_t End = Name.find(".mem."); Name.starts_with("avx512.mask.pmov") && End != Name.npos)
    return Shape{Argument(0), true, uint64_t{1} << StringRef("bwd").find(Name[End - 1]),
                 lanesOf(*Argument(1)), Argument(2)};
  return std::nullopt;
}

/// As in ld1x4, st3, ld2lane and ld4r. The pointer is the last argument.
std::optional<Shape> neonShapeOf(IntrinsicInst &Call, StringRef Name) {
  bool Writes = Name.consume_front("st");
  unsigned Registers = 0;
  if (!Writes && !Name.consume_front("ld"))
    return std::nullopt;
  Name.consume_front("1x");
  if (Name.consumeInteger(10, Registers))
    return std::nullopt;
  Type *Vector = Writes ? Call.getArgOperand(0)->getType() : Call.getType()->getContainedType(0);
  Type *Each = Name.starts_with("lane") || Name.starts_with("r") ? Vector->getScalarType() : Vector;
  return Shape{Call.getArgOperand(Call.arg_size() - 1), Writes, Registers * bytesOf(Call, Each)};
}

std::optional<Shape> shapeOf(IntrinsicInst &Call) {
  StringRef Name = Call.getCalledFunction()->getName();
  if (Name.consume_front("llvm.x86."))
    return x86ShapeOf(Call, Name);
  if (Name.consume_front("llvm.aarch64.neon."))
    return neonShapeOf(Call, Name);
  return genericShapeOf(Call);
}

/// The scalar that a vector of addresses is computed from, or null.
Value *commonOrigin(Value *Addresses) {
  while (auto *Step = dyn_cast<GEPOperator>(Addresses)) {
    Addresses = Step->getPointerOperand();
    if (!Addresses->getType()->isVectorTy())
      return Addresses;
  }
  return nullptr;
}

Value *emitIsOn(Value *Mask, uint64_t Lane, IRBuilderBase &Builder) {
  if (Mask->getType()->isIntegerTy())
    return Builder.CreateTrunc(Builder.CreateLShr(Mask, Lane), Builder.getInt1Ty());
  Value *Own = Builder.CreateExtractElement(Mask, Lane);
  unsigned Bits = Own->getType()->getScalarSizeInBits();
  return Bits == 1 ? Own : Builder.CreateIsNeg(Builder.CreateBitCast(Own, Builder.getIntNTy(Bits)));
}

} // namespace

MemoryAccesses emitVectorAccessesOf(Instruction &I, Level Chosen) {
  auto *Call = dyn_cast<IntrinsicInst>(&I);
  std::optional<Shape> Found = Call ? shapeOf(*Call) : std::nullopt;
  if (!Found || (!Found->Writes && Chosen != Level::All) || isOptedOut(I) ||
      Found->Address->getType()->getPointerAddressSpace() != 0)
    return {};
  if (!Found->Mask)
    return {{&I, Found->Address, Found->Bytes, Found->Writes}};

  IRBuilder<> Builder(&I);
  Value *Next = Found->Address;
  MemoryAccesses Lanes;
  for (uint64_t Lane = 0; Lane < Found->Lanes; Lane++) {
    MemoryAccess Own{&I, Next, Found->Bytes, Found->Writes, emitIsOn(Found->Mask, Lane, Builder)};
    if (Found->Indices) {
      Value *Index = Builder.CreateFreeze(Builder.CreateExtractElement(Found->Indices, Lane));
      Own.Address =
          Builder.CreateGEP(ArrayType::get(Builder.getInt8Ty(), Found->Scale), Next, Index);
    } else if (Next->getType()->isVectorTy()) {
      Own.Address = Builder.CreateFreeze(Builder.CreateExtractElement(Next, Lane));
      Own.Origin = commonOrigin(Next);
    } else {
      Value *Step = Builder.getInt64(Found->Bytes);
      Next = Builder.CreatePtrAdd(
          Next,
          Found->IsPacked ? Builder.CreateSelect(Own.Guard, Step, Builder.getInt64(0)) : Step);
    }
    Lanes.push_back(Own);
  }
  return Lanes;
}

} // namespace secheap
