#include "Objects.h"

#include "Fields.h"
#include "OptOut.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

using namespace llvm;

namespace secheap {

/// Keeps compile time linear, and ends the cycles that unreachable code may hold.
static constexpr unsigned MaxSteps = 32;

static uint64_t roomAt(int64_t Offset, uint64_t Size) {
  // A negative offset becomes a huge one.
  return static_cast<uint64_t>(Offset) > Size ? 0 : Size - static_cast<uint64_t>(Offset);
}

std::optional<uint64_t> StaticObject::constantRoom() const {
  const auto *Elements = dyn_cast<ConstantInt>(Count);
  if (!Elements || !Offset)
    return std::nullopt;
  return roomAt(*Offset, SaturatingMultiply(ElementSize, Elements->getLimitedValue()));
}

Value *StaticObject::emitSize(IRBuilderBase &Builder) const {
  return Builder.CreateMul(Builder.CreateZExtOrTrunc(Count, Builder.getInt64Ty()),
                           Builder.getInt64(ElementSize));
}

Value *StaticObject::emitRoom(IRBuilderBase &Builder) const {
  if (std::optional<uint64_t> Room = constantRoom())
    return Builder.getInt64(*Room);
  Type *Int64 = Builder.getInt64Ty();
  Value *Size = emitSize(Builder);
  Value *Distance = Offset ? Builder.getInt64(static_cast<uint64_t>(*Offset))
                           : Builder.CreateSub(Builder.CreatePtrToInt(Pointer, Int64),
                                               Builder.CreatePtrToInt(Base, Int64));
  return Builder.CreateBinaryIntrinsic(Intrinsic::usub_sat, Size, Distance);
}

ObjectFinder::ObjectFinder(Function &F) : Layout(F.getDataLayout()), Dominators(F) {}

static StoreInst *onlyStoreTo(AllocaInst &Variable) {
  StoreInst *Only = nullptr;
  for (User *U : Variable.users()) {
    if (auto *Store = dyn_cast<StoreInst>(U)) {
      if (Only)
        return nullptr;
      Only = Store;
    }
  }
  return isAllocaPromotable(&Variable) ? Only : nullptr;
}

Value *ObjectFinder::resolve(Value *V) const {
  for (unsigned Step = 0; Step < MaxSteps; ++Step) {
    auto *Load = dyn_cast<LoadInst>(V);
    auto *Variable = Load ? dyn_cast<AllocaInst>(Load->getPointerOperand()) : nullptr;
    StoreInst *Store = Variable ? onlyStoreTo(*Variable) : nullptr;
    if (!Store || Store->getValueOperand()->getType() != V->getType() ||
        !Dominators.dominates(Store, Load))
      break;
    V = Store->getValueOperand();
  }
  return V;
}

ObjectFinder::Traced ObjectFinder::trace(Value *Pointer, bool StopAtField) const {
  Value *Base = nullptr;
  APInt Offset(64, 0);
  bool IsConstant = true;
  SmallPtrSet<Value *, 8> Seen;
  SmallVector<Value *, 8> Work{Pointer};
  while (!Work.empty()) {
    Value *V = resolve(Work.pop_back_val());
    if (!Seen.insert(V).second)
      continue;
    if (Seen.size() > MaxSteps)
      return {};
    if (auto *Step = dyn_cast<GEPOperator>(V)) {
      IsConstant = IsConstant && Step->accumulateConstantOffset(Layout, Offset);
      Work.push_back(Step->getPointerOperand());
    } else if (auto *Phi = dyn_cast<PHINode>(V)) {
      IsConstant = false;
      append_range(Work, Phi->incoming_values());
    } else if (auto *Select = dyn_cast<SelectInst>(V)) {
      IsConstant = false;
      Work.append({Select->getTrueValue(), Select->getFalseValue()});
    } else if (CallBase *Marker = asFieldMarker(V); Marker && !StopAtField) {
      Work.push_back(Marker->getArgOperand(0));
    } else if (Base) {
      return {};
    } else {
      Base = V;
    }
  }
  return {Base, IsConstant ? std::optional(Offset.getSExtValue()) : std::nullopt};
}

/// Whether the definition in this module is the one that the program will use, and is all that
/// code may reach through it. Objects in a named section are often walked as one array.
static bool hasCertainSize(const GlobalVariable &Global) {
  return Global.hasDefinitiveInitializer() && !Global.isDeclarationForLinker() &&
         Global.isDSOLocal() && !Global.hasSection() && !Global.hasImplicitSection() &&
         !optsOut(Global);
}

static const GlobalVariable *globalAt(const Value *Base) {
  const auto *Call = dyn_cast<IntrinsicInst>(Base);
  if (Call && Call->getIntrinsicID() == Intrinsic::threadlocal_address)
    Base = Call->getArgOperand(0);
  return dyn_cast<GlobalVariable>(Base);
}

std::optional<StaticObject> objectAt(Value *Base, const DataLayout &Layout) {
  abi::BoundKind Kind = abi::BoundKind::Stack;
  Type *Element = nullptr;
  Value *Count = ConstantInt::get(Type::getInt64Ty(Base->getContext()), 1);
  if (auto *Local = dyn_cast<AllocaInst>(Base)) {
    Element = Local->getAllocatedType();
    Count = Local->getArraySize();
  } else if (auto *Parameter = dyn_cast<Argument>(Base)) {
    Element = Parameter->getParamByValType();
  } else if (const GlobalVariable *Global = globalAt(Base); Global && hasCertainSize(*Global)) {
    Kind = abi::BoundKind::Global;
    Element = Global->getValueType();
  }
  if (!Element)
    return std::nullopt;

  // An empty object is a label for whatever lies next to it.
  TypeSize Size = Layout.getTypeAllocSize(Element);
  if (Size.isScalable() || Size.isZero())
    return std::nullopt;
  return StaticObject{Kind, Base, Size.getFixedValue(), Count, Base, 0};
}

uint64_t declaredSize(Value &Base, const DataLayout &Layout) {
  if (const GlobalVariable *Global = globalAt(&Base))
    return Global->getValueType()->isSized()
               ? Layout.getTypeAllocSize(Global->getValueType()).getFixedValue()
               : 0;
  std::optional<StaticObject> Object = objectAt(&Base, Layout);
  return Object ? Object->constantRoom().value_or(0) : 0;
}

std::optional<StaticObject> ObjectFinder::findStatic(Value *Pointer) const {
  auto [Base, Offset] = trace(Pointer);
  std::optional<StaticObject> Object = Base ? objectAt(Base, Layout) : std::nullopt;
  if (Object) {
    Object->Pointer = Pointer;
    Object->Offset = Offset;
  }
  return Object;
}

std::optional<StaticObject> ObjectFinder::findField(Value *Pointer) const {
  auto [Base, Offset] = trace(Pointer, /*StopAtField=*/true);
  const CallBase *Marker = Base ? asFieldMarker(Base) : nullptr;
  if (!Marker)
    return std::nullopt;
  return StaticObject{abi::BoundKind::Field, Base, 1, Marker->getArgOperand(1), Pointer, Offset};
}

std::optional<uint64_t> ObjectFinder::apparentHeapRoom(Value *Pointer) const {
  auto [Base, Offset] = trace(Pointer);
  const auto *Call = dyn_cast_or_null<CallBase>(Base);
  if (!Call || !Offset || !Call->hasFnAttr(Attribute::AllocSize))
    return std::nullopt;

  auto [SizeIndex, CountIndex] = Call->getFnAttr(Attribute::AllocSize).getAllocSizeArgs();
  uint64_t Size = 1;
  for (std::optional<unsigned> Index : {std::optional(SizeIndex), CountIndex}) {
    if (!Index)
      continue;
    const auto *Factor = dyn_cast<ConstantInt>(resolve(Call->getArgOperand(*Index)));
    if (!Factor)
      return std::nullopt;
    Size = SaturatingMultiply(Size, Factor->getLimitedValue());
  }
  return roomAt(*Offset, Size);
}

std::optional<StringRef> ObjectFinder::constantString(Value *Pointer) const {
  StringRef Bytes;
  if (!getConstantStringInfo(resolve(Pointer), Bytes, /*TrimAtNul=*/false))
    return std::nullopt;
  size_t Length = Bytes.find('\0');
  if (Length == StringRef::npos)
    return std::nullopt;
  return Bytes.take_front(Length);
}

} // namespace secheap
