#include "OptOut.h"

#include "Handover.h"
#include "IgnoreList.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace secheap {

constexpr StringLiteral OptOutAttribute = "secheap-opt-out";
constexpr StringLiteral NoAccessesAttribute = "secheap-no-accesses";

bool optsOut(const Function &F) {
  return F.hasFnAttribute(Attribute::DisableSanitizerInstrumentation) ||
         F.hasFnAttribute(OptOutAttribute);
}

bool optsOutOfAccesses(const Function &F) {
  return optsOut(F) || F.hasFnAttribute(NoAccessesAttribute);
}

bool hasCheckedAccesses(const Function &F) {
  return !F.hasFnAttribute(Attribute::Naked) && !F.hasAvailableExternallyLinkage() &&
         !optsOutOfAccesses(F);
}

bool optsOut(const GlobalVariable &Global) { return Global.hasAttribute(NoAccessesAttribute); }

/// Marks what an entry of llvm.global.annotations opts out, and returns it. Null if it does not.
static GlobalObject *adoptAnnotation(Constant *Entry) {
  StringRef Text;
  if (Entry->getNumOperands() < 2 || !getConstantStringInfo(Entry->getOperand(1), Text) ||
      (Text != handover::OptOutAnnotation && Text != handover::NoAccessesAnnotation))
    return nullptr;
  Value *Named = Entry->getOperand(0)->stripPointerCastsAndAliases();
  if (auto *F = dyn_cast<Function>(Named))
    F->addFnAttr(Text == handover::OptOutAnnotation ? OptOutAttribute : NoAccessesAttribute);
  else if (auto *Global = dyn_cast<GlobalVariable>(Named))
    Global->addAttribute(NoAccessesAttribute);
  return dyn_cast<GlobalObject>(Named);
}

/// An annotation would keep its function from being dropped, so ours are taken out.
static bool adoptAnnotations(Module &M) {
  GlobalVariable *Old = M.getNamedGlobal("llvm.global.annotations");
  auto *Entries =
      Old && Old->hasInitializer() ? dyn_cast<ConstantArray>(Old->getInitializer()) : nullptr;
  if (!Entries)
    return false;

  SmallVector<Constant *, 8> Others;
  SmallVector<GlobalObject *, 8> Ours;
  for (Value *Entry : Entries->operand_values()) {
    if (GlobalObject *Named = adoptAnnotation(cast<Constant>(Entry)))
      Ours.push_back(Named);
    else
      Others.push_back(cast<Constant>(Entry));
  }
  if (Ours.empty())
    return false;

  if (!Others.empty()) {
    auto *Type = ArrayType::get(Others.front()->getType(), Others.size());
    auto *New = new GlobalVariable(M, Type, Old->isConstant(), Old->getLinkage(),
                                   ConstantArray::get(Type, Others));
    New->setSection(Old->getSection());
    New->takeName(Old);
  }
  Old->eraseFromParent();
  for (GlobalObject *Named : Ours)
    Named->removeDeadConstantUsers();
  return true;
}

static bool adoptIgnoreLists(Module &M) {
  StringRef Paths = handover::valueOf(M, handover::IgnoreLists);
  if (Paths.empty())
    return false;
  for (StringRef Path : split(Paths, handover::PathSeparator)) {
    Expected<IgnoreList> List = IgnoreList::read(Path);
    if (!List) {
      M.getContext().emitError(toString(List.takeError()));
      continue;
    }
    for (Function &F : M)
      if (!F.isDeclaration() && List->names(F))
        F.addFnAttr(OptOutAttribute);
  }
  return true;
}

bool adoptOptOuts(Module &M) {
  bool Changed = adoptAnnotations(M);
  return adoptIgnoreLists(M) || Changed;
}

bool isOptedOut(const Instruction &I) {
  return I.hasMetadata(LLVMContext::MD_nosanitize) || optsOut(*I.getFunction());
}

bool markOptedOutCalls(Function &F) {
  if (!optsOut(F))
    return false;
  for (Instruction &I : instructions(F))
    if (isa<CallBase>(I))
      I.setNoSanitizeMetadata();
  return true;
}

PreservedAnalyses MarkOptOutsPass::run(Function &F, FunctionAnalysisManager & /*Analyses*/) {
  markOptedOutCalls(F);
  return PreservedAnalyses::all(); // No analysis reads the mark.
}

} // namespace secheap
