// Sorts a function's accesses into groups that can share a check.
#pragma once

#include "GroupTable.h"
#include "Objects.h"
#include "Origins.h"

#include "llvm/Analysis/LoopInfo.h"

namespace secheap {

/// Code in which nothing may free a block.
using Epoch = unsigned;
constexpr Epoch FirstEpoch = 1;

/// Accesses at constant offsets from one pointer, all of which run if the first does.
struct AccessGroup {
  llvm::Value *Origin;
  llvm::Value *Pointer;
  Epoch When;
  int64_t Low, High;
  llvm::SmallVector<GroupMember, 2> Members;
  std::optional<StaticObject> Object; ///< The origin, if its bounds need no lookup.

  llvm::Instruction *start() const { return Members.front().Access.At; }
  llvm::BasicBlock *block() const { return start()->getParent(); }
  llvm::Value *guard() const { return Members.front().Access.Guard; }
  /// Nothing in it can lie before the block.
  bool followsOrigin() const { return Pointer == Origin && Low >= 0; }
  abi::v2::Use use() const { return Members.front().Access.Use; }
};

class AccessGroups {
public:
  /// Adds the instructions that carry origins and the lanes of masked accesses, but no block.
  AccessGroups(llvm::Function &F, Level Chosen, const llvm::LoopInfo &Loops);

  std::vector<AccessGroup> Groups; ///< Each after those that dominate it.
  llvm::SmallPtrSet<const llvm::Loop *, 8> FreeingLoops;
  llvm::DenseMap<const llvm::Value *, Epoch> EpochAfter; ///< Of blocks and calls.
  llvm::SmallVector<std::pair<llvm::CallBase *, Epoch>, 8>
      LocalCalls; ///< With the epoch before each.

private:
  using OpenGroups = llvm::SmallDenseMap<llvm::Value *, size_t, 8>;

  Epoch epochAtStartOf(llvm::BasicBlock &Block);
  void collect(llvm::BasicBlock &Block);
  void add(MemoryAccess Access, Epoch Now, OpenGroups &Open);

  llvm::Function &F;
  Level Chosen;
  const llvm::LoopInfo &Loops;
  Origins Sources;
  Epoch LastEpoch = 0;
};

} // namespace secheap
