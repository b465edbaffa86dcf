#include "Tokens.h"

#include "Classify.h"
#include "Handover.h"
#include "secheap/abi.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Assumptions.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace secheap {

static constexpr StringLiteral TokenAttribute = "secheap-token";

static bool allocates(CallBase &Call) {
  std::optional<KnownCall> Known = classify(Call);
  return Known && Known->Info->Kind == Role::Allocator && Known->Shape == KnownCall::Form::Direct;
}

/// Removes our assumption from a function or a call, and returns its token; empty if it has none.
template <typename Holder> static StringRef takeToken(Holder &From) {
  AttributeList Attributes = From.getAttributes();
  StringRef Text = Attributes.getFnAttr(AssumptionAttrKey).getValueAsString();
  if (!Text.contains(handover::TypeAssumption))
    return {};

  StringRef Token;
  SmallVector<StringRef, 2> Others;
  for (StringRef Assumption : split(Text, ',')) {
    if (Assumption.consume_front(handover::TypeAssumption))
      Token = Assumption;
    else
      Others.push_back(Assumption);
  }
  LLVMContext &Context = From.getContext();
  From.setAttributes(
      Others.empty() ? Attributes.removeFnAttribute(Context, AssumptionAttrKey)
                     : Attributes.addFnAttribute(Context, AssumptionAttrKey, join(Others, ",")));
  return Token;
}

static SmallVector<CallBase *, 16> callsIn(Function &F) {
  SmallVector<CallBase *, 16> Calls;
  for (Instruction &I : instructions(F))
    if (auto *Call = dyn_cast<CallBase>(&I))
      Calls.push_back(Call);
  return Calls;
}

/// libc++'s std::allocator reaches operator new through two functions that serve every type.
static void inlineSharedHelpers(Function &Allocate) {
  for (StringRef Helper : {"__libcpp_allocate", "__libcpp_operator_new"}) {
    for (CallBase *Call : callsIn(Allocate)) {
      const Function *Callee = Call->getCalledFunction();
      InlineFunctionInfo Inlined;
      if (Callee && !Callee->isDeclaration() && Callee->getName().contains(Helper))
        InlineFunction(*Call, Inlined);
    }
  }
}

bool attachTokens(Module &M) {
  // A call can have an assumption while its callee has none, so every call is looked at.
  bool Changed = false;
  for (Function &F : M) {
    StringRef OfFunction = takeToken(F);
    Changed |= !OfFunction.empty();
    // malloc itself merely has the assumption of its first call.
    if (findRow(F.getName()))
      OfFunction = {};
    if (!OfFunction.empty())
      inlineSharedHelpers(F);

    for (CallBase *Call : callsIn(F)) {
      StringRef Token = takeToken(*Call);
      Changed |= !Token.empty();
      if (Token.empty())
        Token = OfFunction;
      if (!Token.empty() && allocates(*Call))
        Call->addFnAttr(Attribute::get(M.getContext(), TokenAttribute, Token));
    }
  }
  return Changed;
}

uint64_t tokenOf(const CallBase &Call) {
  uint64_t Token = abi::kUntyped;
  StringRef Text = Call.getAttributes().getFnAttr(TokenAttribute).getValueAsString();
  return Text.getAsInteger(10, Token) ? abi::kUntyped : Token;
}

PreservedAnalyses KeepTokensPass::run(Function &F, FunctionAnalysisManager & /*Analyses*/) {
  for (const TypedCall &Typed : *Seen) {
    auto *Call = dyn_cast_or_null<CallBase>(Typed.Call);
    if (Call && Call->getParent() && Call->getFunction() == &F &&
        !Call->hasFnAttr(TokenAttribute) && allocates(*Call))
      Call->addFnAttr(Typed.Token);
  }
  Seen->clear();
  for (CallBase *Call : callsIn(F))
    if (Call->getType()->isPointerTy())
      if (Attribute Token = Call->getAttributes().getFnAttr(TokenAttribute); Token.isValid())
        Seen->push_back({Call, Token});
  return PreservedAnalyses::all(); // No analysis reads a token.
}

} // namespace secheap
