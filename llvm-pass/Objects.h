// Traces a pointer back to the object that it points into.
#pragma once

#include "secheap/abi.h"

#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"

#include <optional>

namespace secheap {

/// A stack or global object whose size is certain, or an array member, and a pointer into it.
struct StaticObject {
  abi::BoundKind Kind;
  llvm::Value *Base;
  uint64_t ElementSize;
  llvm::Value *Count; ///< Of elements. Not a constant for a variable-length array.
  llvm::Value *Pointer;
  std::optional<int64_t> Offset; ///< Of Pointer from Base, if it is constant.

  /// The bytes from the pointer to the object's end; 0 if it lies outside the object.
  std::optional<uint64_t> constantRoom() const;
  llvm::Value *emitSize(llvm::IRBuilderBase &Builder) const;
  /// The room as an i64, computed when the program runs if need be.
  llvm::Value *emitRoom(llvm::IRBuilderBase &Builder) const;
};

/// The object that starts at \p Base, if its size is certain.
std::optional<StaticObject> objectAt(llvm::Value *Base, const llvm::DataLayout &Layout);

/// The bytes that the type of a stack or global object promises, even if another file defines it.
/// 0 for anything else.
uint64_t declaredSize(llvm::Value &Base, const llvm::DataLayout &Layout);

/// Answers questions about the pointers of one function, whose control flow must not change.
class ObjectFinder {
public:
  explicit ObjectFinder(llvm::Function &F);

  /// Looks through local variables that are assigned once, which unoptimized IR keeps in memory.
  llvm::Value *resolve(llvm::Value *V) const;

  std::optional<StaticObject> findStatic(llvm::Value *Pointer) const;

  /// The array member that the frontend marked. Only the early stage finds any.
  std::optional<StaticObject> findField(llvm::Value *Pointer) const;

  /// The bytes after \p Pointer in a block whose allocation is in sight. This is grounds for
  /// suspicion only, never for a proof: the block may have been freed.
  std::optional<uint64_t> apparentHeapRoom(llvm::Value *Pointer) const;

  /// The text of a terminated string constant.
  std::optional<llvm::StringRef> constantString(llvm::Value *Pointer) const;

private:
  struct Traced {
    llvm::Value *Base; ///< Null if there may be several.
    std::optional<int64_t> Offset;
  };
  Traced trace(llvm::Value *Pointer, bool StopAtField = false) const;

  const llvm::DataLayout &Layout;
  llvm::DominatorTree Dominators;
};

} // namespace secheap
