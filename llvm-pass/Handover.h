// What the frontend tells the pass about a file. It travels in the IR, because under -save-temps
// the two run in different processes.
#pragma once

#include "llvm/ADT/StringRef.h"

namespace llvm {
class Module;
} // namespace llvm

namespace secheap::handover {

/// The `annotate` attribute of a function that opted out.
constexpr llvm::StringLiteral OptOutAnnotation = "secheap.opt-out";
/// The same for a function or a global that opted out of AddressSanitizer.
constexpr llvm::StringLiteral NoAccessesAnnotation = "secheap.no-accesses";

// Settings, as attributes that clang gives to every function. Defaults are not sent.
constexpr llvm::StringLiteral StrictFields = "secheap-strict-fields";
constexpr llvm::StringLiteral Level = "secheap-level";
constexpr llvm::StringLiteral IgnoreLists = "secheap-ignorelists";
constexpr char PathSeparator = '\n';

/// The value of a setting; empty if it was not sent.
llvm::StringRef valueOf(const llvm::Module &M, llvm::StringRef Setting);

/// Takes the settings out once they are applied. Returns whether there were any.
bool erase(llvm::Module &M);

} // namespace secheap::handover
