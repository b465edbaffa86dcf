// Which calls the pass knows, and which of those it may touch.
#pragma once

#include "CallTable.h"

#include "llvm/IR/InstrTypes.h"

#include <optional>

namespace secheap {

/// The arguments that an entry point takes before those of the function that it stands for.
enum EntryArgument : uint8_t { SiteArgument, CalleeArgument, FactsArgument, NumEntryArguments };

/// A call that a row describes.
struct KnownCall {
  enum class Form : uint8_t { Direct, Intrinsic, EntryPoint };

  llvm::CallBase *Call;
  const Row *Info;
  Form Shape;

  /// The argument that the row calls \p Index.
  llvm::Value *argument(unsigned Index) const {
    return Call->getArgOperand(Shape == Form::EntryPoint ? Index + NumEntryArguments : Index);
  }
};

llvm::FunctionType *functionType(const Prototype &Type, const llvm::Module &M);
llvm::FunctionType *entryPointType(const Prototype &Type, const llvm::Module &M);

std::optional<KnownCall> classify(llvm::CallBase &Call);
llvm::SmallVector<KnownCall, 16> knownCallsIn(llvm::Function &F);

/// Why a direct call or an intrinsic must stay as it is; empty if it may be rewritten.
llvm::StringRef whyIneligible(const KnownCall &Known);

/// False for code that the runtime may itself depend on, or that runs before it can be called.
bool mayCallRuntime(const llvm::Function &F);

} // namespace secheap
