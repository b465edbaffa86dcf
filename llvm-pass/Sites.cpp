#include "Sites.h"

#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/DebugInfoMetadata.h"

#include <cstdlib>
#include <memory>

using namespace llvm;

namespace secheap {

namespace {
enum Field : uint8_t { FileField, FunctionField, LineField, FlagsField, FirstBound, SecondBound };
} // namespace

static StructType *siteType(LLVMContext &Context) {
  Type *Int32 = Type::getInt32Ty(Context);
  Type *Int8 = Type::getInt8Ty(Context);
  return StructType::get(Int32, Int32, Int32, Type::getInt16Ty(Context), Int8, Int8);
}

std::string readableName(StringRef Mangled) {
  std::string Symbol = GlobalValue::dropLLVMManglingEscape(Mangled).str();
  constexpr size_t MaxQualifiedLength = 80;
  using Text = std::unique_ptr<char, decltype(&std::free)>;

  ItaniumPartialDemangler Demangler;
  if (!StringRef(Symbol).starts_with("_Z") || Demangler.partialDemangle(Symbol.c_str()) ||
      !Demangler.isFunction())
    return Symbol;
  Text Name(Demangler.getFunctionName(nullptr, nullptr), &std::free);
  if (Name && StringRef(Name.get()).size() > MaxQualifiedLength)
    Name.reset(Demangler.getFunctionBaseName(nullptr, nullptr));
  return Name ? Name.get() : Symbol;
}

GlobalVariable *SiteTable::string(StringRef Text) {
  if (Text.empty())
    return nullptr;
  GlobalVariable *&Global = Strings[Text];
  if (!Global) {
    Constant *Bytes = ConstantDataArray::getString(M.getContext(), Text);
    Global = new GlobalVariable(M, Bytes->getType(), /*isConstant=*/true,
                                GlobalValue::PrivateLinkage, Bytes, "secheap.text");
    Global->setUnnamedAddr(GlobalValue::UnnamedAddr::Global);
    Global->setAlignment(Align(1));
  }
  return Global;
}

GlobalVariable *SiteTable::functionName(StringRef Symbol) {
  GlobalVariable *&Global = FunctionNames[Symbol];
  if (!Global)
    Global = string(readableName(Symbol));
  return Global;
}

SourcePlace sourcePlaceOf(const Instruction &I) {
  StringRef Symbol = I.getFunction()->getName();
  const DILocation *Place = I.getDebugLoc();
  if (!Place)
    return {{}, Symbol};
  // Artificial functions ask to be seen as part of their callers.
  while (Place->getInlinedAt() && Place->getScope()->getSubprogram()->isArtificial())
    Place = Place->getInlinedAt();
  if (Place->getInlinedAt()) {
    const DISubprogram *Inlined = Place->getScope()->getSubprogram();
    Symbol = Inlined->getLinkageName().empty() ? Inlined->getName() : Inlined->getLinkageName();
  }
  return {Place->getFilename(), Symbol, Place->getLine()};
}

SiteInfo SiteTable::locate(const Instruction &I) {
  SourcePlace Place = sourcePlaceOf(I);
  return {string(Place.File), functionName(Place.Symbol), Place.Line};
}

Constant *SiteTable::get(const SiteInfo &Info) {
  Constant *&Known = Sites[Info];
  if (Known)
    return Known;

  // A site and its strings are private and in no comdat, so that the linker resolves the offsets
  // and cannot discard a string from under a site, or a site from under an inlined call.
  StructType *Layout = siteType(M.getContext());
  auto *Site = new GlobalVariable(M, Layout, /*isConstant=*/true, GlobalValue::PrivateLinkage,
                                  nullptr, "secheap.site");
  Site->setAlignment(Align(alignof(abi::Site)));

  auto Number = [&](Field F, uint64_t N) { return ConstantInt::get(Layout->getElementType(F), N); };
  auto OffsetTo = [&](Field F, GlobalVariable *Text) -> Constant * {
    if (!Text)
      return Number(F, 0);
    Type *Int64 = Type::getInt64Ty(M.getContext());
    return ConstantExpr::getTrunc(ConstantExpr::getSub(ConstantExpr::getPtrToInt(Text, Int64),
                                                       ConstantExpr::getPtrToInt(Site, Int64)),
                                  Layout->getElementType(F));
  };
  Site->setInitializer(ConstantStruct::get(
      Layout, {OffsetTo(FileField, Info.File), OffsetTo(FunctionField, Info.Function),
               Number(LineField, Info.Line), Number(FlagsField, Info.Flags),
               Number(FirstBound, static_cast<uint8_t>(Info.Bounds[0])),
               Number(SecondBound, static_cast<uint8_t>(Info.Bounds[1]))}));
  return Known = Site;
}

std::optional<SiteInfo> SiteTable::read(Value *Site) {
  auto *Global = dyn_cast<GlobalVariable>(Site);
  if (!Global || !Global->hasDefinitiveInitializer() ||
      Global->getValueType() != siteType(Site->getContext()))
    return std::nullopt;

  Constant *Fields = Global->getInitializer();
  auto Number = [&](Field F) {
    return Fields->getAggregateElement(F)->getUniqueInteger().getZExtValue();
  };
  auto Text = [&](Field F) {
    Value *Part = Fields->getAggregateElement(F);
    while (auto *Expression = dyn_cast<ConstantExpr>(Part))
      Part = Expression->getOperand(0);
    return dyn_cast<GlobalVariable>(Part);
  };
  return SiteInfo{Text(FileField),
                  Text(FunctionField),
                  static_cast<uint32_t>(Number(LineField)),
                  static_cast<uint16_t>(Number(FlagsField)),
                  {static_cast<abi::BoundKind>(Number(FirstBound)),
                   static_cast<abi::BoundKind>(Number(SecondBound))}};
}

} // namespace secheap
