#include "Level.h"

#include "Handover.h"
#include "OptOut.h"

#include "llvm/IR/Constants.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace secheap {

constexpr StringLiteral LevelFlag = "secheap.level";
constexpr StringLiteral Borrows = "secheap-no-speculation";

Level levelOf(const Module &M) {
  const auto *Flag = mdconst::extract_or_null<ConstantInt>(M.getModuleFlag(LevelFlag));
  return Flag ? static_cast<Level>(Flag->getZExtValue()) : Level::Calls;
}

StringRef nameOf(Level Chosen) {
  constexpr StringLiteral Names[] = {"calls", "writes", "all"};
  return Names[static_cast<size_t>(Chosen)];
}

bool adoptLevel(Module &M) {
  StringRef Name = handover::valueOf(M, handover::Level);
  if (Name.empty())
    return false;
  Level Chosen = Name == nameOf(Level::All) ? Level::All : Level::Writes;
  M.setModuleFlag(Module::Max, LevelFlag, static_cast<uint32_t>(Chosen));
  for (Function &F : M) {
    if (F.isDeclaration())
      continue;
    if (optsOutOfAccesses(F) && !F.hasFnAttribute(Attribute::AlwaysInline))
      F.addFnAttr(
          Attribute::NoInline); // The optimizer drops the marks of accesses that it remakes.
    else if (optsOutOfAccesses(F))
      for (Instruction &I : instructions(F))
        if (optsOut(F) || !isa<CallBase>(I))
          I.setNoSanitizeMetadata();
    // Under this attribute LLVM neither widens a load nor runs one ahead of its condition.
    if (Chosen == Level::All) {
      F.addFnAttr(Attribute::SanitizeHWAddress);
      F.addFnAttr(Borrows);
    }
  }
  return true;
}

bool borrowsSanitizerAttribute(const Function &F) { return F.hasFnAttribute(Borrows); }

void returnSanitizerAttribute(Function &F) {
  if (!borrowsSanitizerAttribute(F))
    return;
  F.removeFnAttr(Attribute::SanitizeHWAddress);
  F.removeFnAttr(Borrows);
}

} // namespace secheap
