// What a library would bring to a link, of the things that the runtime defines too.
#pragma once

#include <cstdint>
#include <filesystem>

namespace secheap::wrapper {

enum class Library : uint8_t {
  Other,        ///< Also a file that is no library, or that cannot be read.
  OwnOperators, ///< It replaces operator new or delete, and is no allocator or C++ library.
  Allocator,
};

/// For an archive, thin or not, or a shared library.
Library classifyLibrary(const std::filesystem::path &Path);

} // namespace secheap::wrapper
