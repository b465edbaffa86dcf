#include "Classify.h"

#include "secheap/abi.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;

namespace secheap {

static Type *typeOf(ValueKind Kind, const Module &M) {
  LLVMContext &Context = M.getContext();
  switch (Kind) {
  case ValueKind::Void:
    return Type::getVoidTy(Context);
  case ValueKind::Pointer:
    return PointerType::getUnqual(Context);
  case ValueKind::Int8:
    return Type::getInt8Ty(Context);
  case ValueKind::Int16:
    return Type::getInt16Ty(Context);
  case ValueKind::Int32:
    return Type::getInt32Ty(Context);
  case ValueKind::Int64:
    return Type::getInt64Ty(Context);
  case ValueKind::Float:
    return Type::getFloatTy(Context);
  case ValueKind::Double:
    return Type::getDoubleTy(Context);
  case ValueKind::LongDouble:
    return Triple(M.getTargetTriple()).isAArch64() ? Type::getFP128Ty(Context)
                                                   : Type::getX86_FP80Ty(Context);
  case ValueKind::Float128:
    return Type::getFP128Ty(Context);
  }
  llvm_unreachable("unknown kind of value");
}

FunctionType *functionType(const Prototype &Type, const Module &M) {
  SmallVector<llvm::Type *, 8> Parameters;
  for (ValueKind Kind : Type.Parameters)
    Parameters.push_back(typeOf(Kind, M));
  return FunctionType::get(typeOf(Type.Result, M), Parameters, Type.IsVariadic);
}

FunctionType *entryPointType(const Prototype &Type, const Module &M) {
  Prototype Entry = Type;
  Entry.Parameters.insert(Entry.Parameters.begin(),
                          {ValueKind::Pointer, ValueKind::Pointer, ValueKind::Int64});
  return functionType(Entry, M);
}

static const Row *rowOfIntrinsic(Intrinsic::ID ID) {
  switch (ID) {
  case Intrinsic::memcpy:
    return findRow("memcpy");
  case Intrinsic::memmove:
    return findRow("memmove");
  case Intrinsic::memset:
    return findRow("memset");
  default: // The .inline forms among them, which promise to make no call.
    return nullptr;
  }
}

std::optional<KnownCall> classify(CallBase &Call) {
  const Function *Callee = Call.getCalledFunction();
  if (!Callee || Callee->hasLocalLinkage())
    return std::nullopt;

  if (Callee->isIntrinsic()) {
    if (const Row *Info = rowOfIntrinsic(Callee->getIntrinsicID()))
      return KnownCall{&Call, Info, KnownCall::Form::Intrinsic};
    return std::nullopt;
  }

  StringRef Name = GlobalValue::dropLLVMManglingEscape(Callee->getName());
  bool IsEntry = Name.consume_front(abi::kEntryPrefix);
  const Row *Info = findRow(Name);
  if (!Info || Call.getCallingConv() != CallingConv::C)
    return std::nullopt;
  const Module &M = *Call.getModule();
  if (Call.getFunctionType() !=
      (IsEntry ? entryPointType(Info->Type, M) : functionType(Info->Type, M)))
    return std::nullopt;
  return KnownCall{&Call, Info, IsEntry ? KnownCall::Form::EntryPoint : KnownCall::Form::Direct};
}

SmallVector<KnownCall, 16> knownCallsIn(Function &F) {
  SmallVector<KnownCall, 16> Calls;
  for (Instruction &I : instructions(F))
    if (auto *Call = dyn_cast<CallBase>(&I))
      if (std::optional<KnownCall> Known = classify(*Call))
        Calls.push_back(*Known);
  return Calls;
}

StringRef whyIneligible(const KnownCall &Known) {
  const CallBase &Call = *Known.Call;
  if (Call.isMustTailCall())
    return "it is a musttail call";

  const GlobalValue *Callee = Call.getCalledFunction();
  if (const auto *Memory = dyn_cast<MemIntrinsic>(&Call)) {
    if (Memory->isVolatile())
      return "it is volatile";
    if (any_of(Call.args(), [](const Value *V) {
          return V->getType()->isPointerTy() && V->getType()->getPointerAddressSpace() != 0;
        }))
      return "it uses another address space";
    Callee = Call.getModule()->getNamedValue(Known.Info->Name);
  }
  if (Callee && !Callee->isDeclarationForLinker())
    return "this module defines the function";
  return {};
}

bool mayCallRuntime(const Function &F) {
  // An entry point may end in this very function, or need it to start up. Neither holds for the
  // System family, whose names, such as `wait` or `mount`, programs also use for their own ends.
  const Row *Info = findRow(F.getName());
  if (!F.hasLocalLinkage() &&
      ((Info && Info->Family != abi::Family::System) || F.getName().starts_with(abi::kEntryPrefix)))
    return false;
  // The loader calls a resolver while it is still relocating.
  return none_of(F.users(), [](const User *U) { return isa<GlobalIFunc>(U); });
}

} // namespace secheap
