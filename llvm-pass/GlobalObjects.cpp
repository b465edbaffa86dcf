#include "GlobalObjects.h"

#include "OptOut.h"
#include "secheap/inline_abi.h"

#include "llvm/ADT/Statistic.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;
using namespace secheap::abi;

#define DEBUG_TYPE "secheap"
ALWAYS_ENABLED_STATISTIC(NumGlobals, "Global objects made known to the runtime");

namespace secheap {

constexpr uint64_t MaxAlignment = 4096; // A lead takes as much.

/// The linker may merge or gather the others, and then their neighbours matter.
static bool hasPlaceOfItsOwn(const GlobalVariable &Global) {
  bool IsLiteral = Global.hasPrivateLinkage() && Global.isConstant();
  return !Global.isDeclaration() && (Global.hasLocalLinkage() || Global.hasExternalLinkage()) &&
         !IsLiteral && !Global.hasComdat() && !Global.hasSection() &&
         !Global.hasImplicitSection() && !Global.isThreadLocal() &&
         !Global.isExternallyInitialized() && Global.getAddressSpace() == 0 &&
         Global.getAlign().valueOrOne() <= MaxAlignment;
}

static bool isCompilersOwn(const GlobalVariable &Global) {
  StringRef Name = Global.getName();
  return Name.starts_with("_ZT") || Name.starts_with("llvm.") || Name.starts_with("__llvm") ||
         Name.starts_with("__prof") || Global.hasPrivateLinkage();
}

/// GNU ld keeps every object that has a record, and with it all that it names. A program that
/// counts on --gc-sections to drop a dead table of functions might then fail to link.
static bool namesOnlyLiterals(const Constant &Contents) {
  if (const auto *Named = dyn_cast<GlobalValue>(&Contents)) {
    const auto *Text = dyn_cast<GlobalVariable>(Named);
    return Text && Text->hasPrivateLinkage() && isa<ConstantData>(Text->getInitializer());
  }
  return !isa<BlockAddress>(Contents) && all_of(Contents.operand_values(), [](const Value *Part) {
    return namesOnlyLiterals(*cast<Constant>(Part));
  });
}

Globals chooseGlobals(Module &M, Exposures &Exposed) {
  Globals Wanted;
  for (GlobalVariable &Global : M.globals()) {
    Type *Held = Global.getValueType();
    if (hasPlaceOfItsOwn(Global) && !isCompilersOwn(Global) && !optsOut(Global) &&
        Held->isAggregateType() && !M.getDataLayout().getTypeAllocSize(Held).isZero() &&
        namesOnlyLiterals(*Global.getInitializer()) &&
        (!Global.hasLocalLinkage() || Exposed.of(Global) >= Exposure::ByReference))
      Wanted.push_back(&Global);
  }
  return Wanted;
}

/// Returns the place of the object in a larger one. Its symbol keeps its size, which copy
/// relocations rely on.
static Constant *addPadding(GlobalVariable &Old, uint64_t Bytes) {
  Module &M = *Old.getParent();
  IRBuilder<> Builder(M.getContext());
  Align Aligned = std::max(M.getDataLayout().getPreferredAlign(&Old), Align(v2::kGranule));
  uint64_t Lead = alignTo(v2::kLeadBytes, Aligned);
  auto Padding = [&](uint64_t Size) {
    return Constant::getNullValue(ArrayType::get(Builder.getInt8Ty(), Size));
  };
  Constant *Contents = ConstantStruct::getAnon(
      {Padding(Lead), Old.getInitializer(), Padding(v2::kGranule - Bytes % v2::kGranule)},
      /*Packed=*/true);
  auto *New =
      new GlobalVariable(M, Contents->getType(), Old.isConstant(), GlobalValue::PrivateLinkage,
                         Contents, "secheap.padded." + Old.getName(), &Old);
  New->setAlignment(Aligned);
  New->copyMetadata(&Old, Lead);
  if (std::optional<CodeModel::Model> Model = Old.getCodeModel())
    New->setCodeModel(*Model);
  Constant *Place =
      ConstantExpr::getInBoundsGetElementPtr(Builder.getInt8Ty(), New, Builder.getInt64(Lead));
  auto *Named = GlobalAlias::create(Old.getValueType(), 0, Old.getLinkage(), "", Place, &M);
  Named->setVisibility(Old.getVisibility());
  Named->setDSOLocal(Old.isDSOLocal());
  Named->takeName(&Old);
  Old.replaceAllUsesWith(Named);
  Old.eraseFromParent();
  return Place;
}

/// abi::v2::Global. lld drops it with an unused object.
static GlobalVariable *describe(Constant &Place, uint64_t Bytes) {
  auto &Object = *cast<GlobalVariable>(Place.stripInBoundsConstantOffsets());
  Module &M = *Object.getParent();
  Type *Word = Type::getInt64Ty(M.getContext());
  auto *Layout = StructType::get(Word, Word);
  auto *Entry = new GlobalVariable(M, Layout, /*isConstant=*/true, GlobalValue::PrivateLinkage,
                                   nullptr, "secheap.global");
  Entry->setInitializer(
      ConstantStruct::get(Layout,
                          ConstantExpr::getSub(ConstantExpr::getPtrToInt(&Place, Word),
                                               ConstantExpr::getPtrToInt(Entry, Word)),
                          ConstantInt::get(Word, Bytes)));
  Entry->setSection(v2::kGlobalsSection);
  Entry->setAlignment(Align(alignof(v2::Global)));
  Entry->setMetadata(LLVMContext::MD_associated,
                     MDNode::get(M.getContext(), ValueAsMetadata::get(&Object)));
  return Entry;
}

/// A function that passes the section to \p Entry. The linker keeps one for each library or
/// program.
static Function *passSectionTo(Module &M, StringRef Entry, StringRef Name) {
  IRBuilder<> Builder(M.getContext());
  auto Edge = [&](StringRef Prefix) {
    auto *Symbol = cast<GlobalVariable>(
        M.getOrInsertGlobal((Prefix + v2::kGlobalsSection).str(), Builder.getInt8Ty()));
    Symbol->setLinkage(GlobalValue::ExternalWeakLinkage);
    Symbol->setVisibility(GlobalValue::HiddenVisibility);
    return Symbol;
  };
  Function *Made = Function::createWithDefaultAttr(FunctionType::get(Builder.getVoidTy(), false),
                                                   GlobalValue::LinkOnceODRLinkage, 0, Name, &M);
  Made->setVisibility(GlobalValue::HiddenVisibility);
  Made->setComdat(M.getOrInsertComdat(Name));
  Made->setDoesNotThrow();
  Made->setUWTableKind(UWTableKind::Default);
  Builder.SetInsertPoint(BasicBlock::Create(M.getContext(), "", Made));
  Builder.CreateCall(
      M.getOrInsertFunction(Entry, Builder.getVoidTy(), Builder.getPtrTy(), Builder.getPtrTy()),
      {Edge("__start_"), Edge("__stop_")});
  Builder.CreateRetVoid();
  return Made;
}

void recordGlobals(Module &M, const Globals &Chosen) {
  SmallVector<GlobalValue *, 16> Entries;
  for (GlobalVariable *Old : Chosen) {
    uint64_t Bytes = M.getDataLayout().getTypeAllocSize(Old->getValueType());
    Entries.push_back(describe(*addPadding(*Old, Bytes), Bytes));
  }
  if (!Entries.empty())
    appendToCompilerUsed(M, Entries);
  // Before the program's own constructors, and after its destructors.
  constexpr int Priority = 100;
  Function *Add = passSectionTo(M, v2::kAddGlobals, "secheap.add_globals");
  appendToGlobalCtors(M, Add, Priority, Add);
  Function *Remove = passSectionTo(M, v2::kRemoveGlobals, "secheap.remove_globals");
  appendToGlobalDtors(M, Remove, Priority, Remove);
  NumGlobals += Chosen.size();
}

} // namespace secheap
