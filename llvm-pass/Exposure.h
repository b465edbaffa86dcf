// Whether an object's address gets to where only a lookup can tell its bounds.
#pragma once

#include "llvm/ADT/DenseMap.h"
#include "llvm/IR/InstrTypes.h"

#include <optional>

namespace secheap {

enum class Exposure : uint8_t {
  None,
  Harmless,    ///< It may be looked up, but no access can leave it without a report.
  ByReference, ///< Other code has it as the type that it is, or it points into itself.
  Escapes,
};

/// It must be asked before any checks of accesses are added to the module.
class Exposures {
public:
  explicit Exposures(const llvm::DataLayout &Layout) : Layout(Layout) {}

  /// For an alloca or a global.
  Exposure of(llvm::Value &Object);

private:
  /// How far the code that has only a pointer goes from it.
  struct Reach {
    Exposure Most = Exposure::Harmless;
    uint64_t Bytes = 0;

    void add(Reach Other, uint64_t Offset = 0);
  };

  Reach reachOf(llvm::Value &Pointer, unsigned Depth);
  Reach reachBy(llvm::Use &U, unsigned Depth);
  Reach reachByCall(llvm::CallBase &Call, unsigned Index, unsigned Depth);

  const llvm::DataLayout &Layout;
  llvm::DenseMap<const llvm::Value *, Reach> Known;
};

/// Whether an address that became this integer is only compared with others, or subtracted from
/// them.
bool onlyMeasures(const llvm::Value &Integer);

/// Conservative collectors have the registers saved in one of these, and scan on from there.
bool holdsRegisters(const llvm::Type &Held);

} // namespace secheap
