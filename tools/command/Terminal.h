// Errors, and text that a person reads.
#pragma once

#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace secheap::command {

using Words = std::vector<std::string>;

constexpr int Trouble = 2; ///< 1 is a clear "no".

struct Error : std::runtime_error {
  explicit Error(const std::string &What, int ExitStatus = Trouble)
      : std::runtime_error(What), Status(ExitStatus) {}
  int Status;
};

/// "WHAT: " and the words for errno.
std::string withErrno(const std::string &What);

/// With escapes for all that a terminal could take as a command.
std::string printable(std::string_view Text);

enum class Colour : unsigned char { Bold = 1, Faint = 2, Red = 31, Green = 32 };

/// Plain unless standard output is a terminal.
std::string coloured(Colour Wanted, const std::string &Text);

void warn(const std::string &Message);
void printError(const std::string &Message);

std::string padded(std::string Text, size_t Width);

inline bool startsWith(std::string_view Text, std::string_view Start) {
  return Text.substr(0, Start.size()) == Start;
}

/// Leaves out empty parts.
Words split(std::string_view Text, std::string_view Separators);

} // namespace secheap::command
