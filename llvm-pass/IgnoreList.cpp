#include "IgnoreList.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace secheap {

Expected<IgnoreList> IgnoreList::read(StringRef Path) {
  ErrorOr<std::unique_ptr<MemoryBuffer>> File = MemoryBuffer::getFile(Path);
  if (!File)
    return createStringError(File.getError(), "cannot read the ignore list '" + Path +
                                                  "': " + File.getError().message());

  // LLVM would take a byte order mark for a part of the first line.
  StringRef Written = (*File)->getBuffer();
  Written.consume_front("\xEF\xBB\xBF");
  std::string Plain = Written.str();
  erase(Plain, '\r');

  IgnoreList List;
  std::string Problem;
  List.Text = MemoryBuffer::getMemBufferCopy(Plain, Path);
  List.Entries = SpecialCaseList::create(List.Text.get(), Problem);
  if (!List.Entries)
    return createStringError(inconvertibleErrorCode(),
                             "malformed ignore list '" + Path + "': " + Problem);
  return List;
}

bool IgnoreList::has(StringRef Kind, StringRef Name) const {
  return Entries->inSection("secheap", Kind, Name);
}

bool IgnoreList::names(const Function &F) const {
  StringRef MainFile = F.getParent()->getSourceFileName();
  if (has("fun", GlobalValue::dropLLVMManglingEscape(F.getName())) || has("mainfile", MainFile))
    return true;

  const DISubprogram *Place = F.getSubprogram();
  if (!Place)
    return has("src", MainFile);
  // Debug information respells paths, so each spelling that the user may have meant is tried.
  StringRef File = Place->getFilename();
  if (Place->getUnit() && File == Place->getUnit()->getFilename() && has("src", MainFile))
    return true;
  SmallString<128> Whole(sys::path::is_absolute(File) ? StringRef() : Place->getDirectory());
  sys::path::append(Whole, sys::path::remove_leading_dotslash(File));
  return has("src", File) || has("src", sys::path::remove_leading_dotslash(File)) ||
         has("src", Whole);
}

} // namespace secheap
