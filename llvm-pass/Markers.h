// How the frontend plugin tells the pass what only the source shows.
#pragma once

namespace secheap {

/// `T *marker(T *member, size_t bytes)` stands around an array member that a libc call writes, or
/// that is indexed. It has no definition: the early stage removes it.
inline constexpr char FieldMarker[] = "__secheap_field_marker";

/// This and a decimal type token make an assumption, the one attribute of free text that clang
/// copies from a declaration to its calls. It stands on an allocation call, or on a function whose
/// allocation calls it describes. Unlike a call, it hinders neither constant evaluation nor the
/// removal of an unused block.
inline constexpr char TypeAssumption[] = "secheap.type.";

} // namespace secheap
