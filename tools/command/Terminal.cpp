#include "Terminal.h"

#include "Strings.h"

#include <cstdlib>
#include <cstring>
#include <iostream>

#include <unistd.h>

namespace secheap::command {

std::string printable(std::string_view Text) {
  constexpr size_t LongestEscape = 4;
  std::vector<char> Storage(Text.size() * LongestEscape + 1);
  return TextBuffer(Storage.data(), Storage.size()).printable(textOf(Text)).terminated();
}

std::string coloured(Colour Wanted, const std::string &Text) {
  const char *Refusal = std::getenv("NO_COLOR");
  const char *Kind = std::getenv("TERM");
  if (!isatty(STDOUT_FILENO) || (Refusal && *Refusal) || (Kind && std::strcmp(Kind, "dumb") == 0))
    return Text;
  return "\x1b[" + std::to_string(static_cast<int>(Wanted)) + "m" + Text + "\x1b[0m";
}

void warn(const std::string &Message) {
  std::cerr << "secheap: warning: " << printable(Message) << '\n';
}

void printError(const std::string &Message) {
  std::cerr << "secheap: error: " << printable(Message) << '\n';
}

std::string padded(std::string Text, size_t Width) {
  Text.resize(std::max(Width, Text.size() + 1), ' ');
  return Text;
}

} // namespace secheap::command
