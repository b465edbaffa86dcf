// What the frontend tells the pass about a file. It travels in the IR, because under -save-temps
// the two run in different processes.
#pragma once

#include "llvm/ADT/StringRef.h"

namespace llvm {
class Module;
} // namespace llvm

namespace secheap::handover {

/// `T *marker(T *member, size_t bytes)` stands around an array member that a libc call writes, or
/// that is indexed. It has no definition: the early stage removes it.
constexpr llvm::StringLiteral FieldMarker = "__secheap_field_marker";

/// This and a decimal type token make an assumption, the one attribute of free text that clang
/// copies from a declaration to its calls. It stands on an allocation call, or on a function whose
/// allocation calls it describes. Unlike a call, it hinders neither constant evaluation nor the
/// removal of an unused block.
constexpr llvm::StringLiteral TypeAssumption = "secheap.type.";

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
