// What every caller of a function has made sure of about its pointer parameters. Only a function
// that is local to the module, and whose address is not taken, has callers that are all known.
#pragma once

#include "llvm/ADT/DenseMap.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/Module.h"

#include <vector>

namespace secheap {

/// The bytes from a pointer on that need no check.
struct Assurance {
  uint64_t Bytes = 0;
  bool Lasts = false; ///< They are a stack or global object's, so no call can free them.
};

class Parameters {
public:
  /// Nothing, until each call of its function has been noted.
  Assurance of(const llvm::Value &Pointer) const;

  /// Whether note() wants to hear of this call's arguments.
  static bool learnsFrom(const llvm::CallBase &Call);
  void note(const llvm::CallBase &Call, unsigned Index, Assurance Given);

private:
  struct Tally {
    Assurance Least;
    unsigned CallsLeft;
  };
  llvm::DenseMap<const llvm::Value *, Tally> Tallies;
};

/// The module's definitions, each after its callers, but for recursion.
std::vector<llvm::Function *> callersFirst(llvm::Module &M);

} // namespace secheap
