#include "GroupTable.h"

#include "Sites.h"
#include "secheap/inline_abi.h"

#include "llvm/IR/Constants.h"
#include "llvm/Support/Endian.h"

using namespace llvm;

namespace secheap {

constexpr size_t WordBytes = sizeof(int32_t);
static_assert(sizeof(abi::v2::Group) == 3 * WordBytes && sizeof(abi::v2::Member) == 6 * WordBytes);

size_t GroupTable::addText(StringRef Text) {
  auto [Entry, IsNew] = Texts.try_emplace(Text, Bytes.size());
  if (IsNew)
    Bytes.append(Text).append(WordBytes - Text.size() % WordBytes, '\0');
  return Entry->second;
}

size_t GroupTable::addFunctionName(StringRef Symbol) {
  auto [Entry, IsNew] = FunctionNames.try_emplace(Symbol);
  if (IsNew)
    Entry->second = addText(readableName(Symbol));
  return Entry->second;
}

void GroupTable::addWord(int64_t Word) {
  Bytes.append(WordBytes, '\0');
  support::endian::write32(&Bytes[Bytes.size() - WordBytes], static_cast<uint32_t>(Word),
                           M.getDataLayout().isLittleEndian() ? endianness::little
                                                              : endianness::big);
}

Constant *GroupTable::add(int64_t Low, int64_t High, ArrayRef<GroupMember> Members,
                          abi::BoundKind Bound) {
  // Strings go first, so that the members follow each other.
  for (const GroupMember &Member : Members) {
    SourcePlace Place = sourcePlaceOf(*Member.Access.At);
    addText(Place.File);
    addFunctionName(Place.Symbol);
  }
  size_t Start = Bytes.size();
  for (int64_t Word : {Low, High, static_cast<int64_t>(Members.size())})
    addWord(Word);
  for (const auto &[Access, Offset] : Members) {
    SourcePlace Place = sourcePlaceOf(*Access.At);
    size_t Site = Bytes.size();
    addWord(Place.File.empty() ? 0 : static_cast<int64_t>(addText(Place.File) - Site));
    addWord(static_cast<int64_t>(addFunctionName(Place.Symbol) - Site));
    addWord(Place.Line);
    addWord(static_cast<uint8_t>(Access.Use) | static_cast<uint8_t>(Bound) << 16);
    addWord(Offset);
    uint64_t Touched = Access.Use == abi::v2::Use::Plain ? Access.Bytes : 0;
    addWord(static_cast<int64_t>(Touched * 2 + Access.Writes));
  }

  Type *Byte = Type::getInt8Ty(M.getContext());
  if (!StandIn)
    StandIn = new GlobalVariable(M, Byte, true, GlobalValue::ExternalLinkage, nullptr);
  return ConstantExpr::getGetElementPtr(Byte, StandIn,
                                        ConstantInt::get(Type::getInt64Ty(M.getContext()), Start));
}

void GroupTable::finish() {
  if (!StandIn)
    return;
  Constant *Contents = ConstantDataArray::getString(M.getContext(), Bytes, /*AddNull=*/false);
  auto *Table = new GlobalVariable(M, Contents->getType(), /*isConstant=*/true,
                                   GlobalValue::PrivateLinkage, Contents, "secheap.groups");
  Table->setAlignment(Align(WordBytes));
  StandIn->replaceAllUsesWith(Table);
  std::exchange(StandIn, nullptr)->eraseFromParent();
}

} // namespace secheap
