// Small tools for strings.
#pragma once

#include "base/text.h"

#include <string>
#include <string_view>
#include <vector>

namespace secheap::command {

using Words = std::vector<std::string>;

inline bool startsWith(std::string_view Whole, std::string_view Start) {
  return Whole.substr(0, Start.size()) == Start;
}

/// Leaves out empty parts.
Words split(std::string_view Whole, std::string_view Separators);

std::string joined(const Words &Parts, std::string_view Separator);

/// With "0x" before it.
std::string inHex(uint64_t Number);

// To and from the runtime's view of a string.
inline Text textOf(std::string_view Whole) { return {Whole.data(), Whole.size()}; }
inline std::string stringOf(Text Part) { return {Part.data, Part.size}; }

} // namespace secheap::command
