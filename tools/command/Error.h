// How a subcommand fails.
#pragma once

#include <cerrno>
#include <cstring>
#include <stdexcept>
#include <string>

namespace secheap::command {

constexpr int Trouble = 2; ///< 1 is a clear "no".

struct Error : std::runtime_error {
  explicit Error(const std::string &What, int ExitStatus = Trouble)
      : std::runtime_error(What), Status(ExitStatus) {}
  int Status;
};

/// "WHAT: " and the words for errno.
inline std::string withErrno(const std::string &What) { return What + ": " + std::strerror(errno); }

} // namespace secheap::command
