#include "BuildNote.h"

#include "Handover.h"
#include "Level.h"

#include "llvm/IR/Constants.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;

namespace secheap {

constexpr StringLiteral NoteSection = ".note.secheap.build";
constexpr StringLiteral NoteOwner = "SecHeap";
constexpr uint32_t NoteType = 0x444c4942; // "BILD"
constexpr uint64_t NoteAlignment = 4;

/// The compile unit's name obeys -ffile-prefix-map, which reproducible builds rely on.
static StringRef sourceName(const Module &M) {
  if (const NamedMDNode *Units = M.getNamedMetadata("llvm.dbg.cu"))
    for (const MDNode *Node : Units->operands())
      if (const auto *Unit = dyn_cast<DICompileUnit>(Node))
        return Unit->getFilename();
  return M.getSourceFileName();
}

static std::string describe(const Module &M) {
  std::string Text;
  auto Add = [&](StringRef Key, StringRef Value) { Text += (Key + "=" + Value).str() + '\0'; };
  Add("version", SECHEAP_VERSION);
  Add("level", nameOf(levelOf(M)));
  Add("strict-fields", handover::valueOf(M, handover::StrictFields).empty() ? "0" : "1");
  Add("source", sourceName(M));
  // The settings arrive on functions. A file without any is built alike at every level.
  if (all_of(M, [](const Function &F) { return F.isDeclarationForLinker(); }))
    Add("code", "0");
  return Text;
}

bool addBuildNote(Module &M) {
  if (any_of(M.globals(), [](const GlobalVariable &G) { return G.getSection() == NoteSection; }))
    return false;

  LLVMContext &Context = M.getContext();
  auto Word = [&](uint64_t N) { return ConstantInt::get(Type::getInt32Ty(Context), N); };
  auto Padded = [&](std::string Bytes) {
    Bytes.resize(alignTo(Bytes.size(), NoteAlignment));
    return ConstantDataArray::getString(Context, Bytes, /*AddNull=*/false);
  };
  std::string Owner = NoteOwner.str() + '\0';
  std::string Description = describe(M);
  Constant *Contents =
      ConstantStruct::getAnon({Word(Owner.size()), Word(Description.size()), Word(NoteType),
                               Padded(Owner), Padded(Description)});

  // Linkers collect no notes as garbage, and strip keeps what is loaded.
  auto *Note = new GlobalVariable(M, Contents->getType(), /*isConstant=*/true,
                                  GlobalValue::PrivateLinkage, Contents, "secheap.note");
  Note->setSection(NoteSection);
  Note->setAlignment(Align(NoteAlignment));
  appendToCompilerUsed(M, {Note});
  return true;
}

} // namespace secheap
