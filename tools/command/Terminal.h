// Text that a person reads.
#pragma once

#include <string>
#include <string_view>

namespace secheap::command {

/// With escapes for all that a terminal could take as a command.
std::string printable(std::string_view Text);

enum class Colour : unsigned char { Bold = 1, Faint = 2, Red = 31, Green = 32 };

/// Plain unless standard output is a terminal.
std::string coloured(Colour Wanted, const std::string &Text);

void warn(const std::string &Message);
void printError(const std::string &Message);

std::string padded(std::string Text, size_t Width);

} // namespace secheap::command
