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

std::optional<Level> levelNamed(StringRef Name) {
  for (Level Each : {Level::Calls, Level::Writes, Level::All})
    if (Name == nameOf(Each))
      return Each;
  return std::nullopt;
}

bool adoptLevel(Module &M) {
  Level Chosen = levelNamed(handover::valueOf(M, handover::Level)).value_or(Level::Calls);
  if (Chosen == Level::Calls)
    return false;
  M.setModuleFlag(Module::Max, LevelFlag, static_cast<uint32_t>(Chosen));
  for (Function &F : M) {
    if (F.isDeclaration())
      continue;
    // The optimizer drops the marks of accesses that it remakes.
    if (optsOutOfAccesses(F) && !F.hasFnAttribute(Attribute::AlwaysInline))
      F.addFnAttr(Attribute::NoInline);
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
