#include "Terminal.h"

#include "base/text.h"

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <iostream>

#include <unistd.h>

namespace secheap::command {

std::string withErrno(const std::string &What) { return What + ": " + std::strerror(errno); }

std::string printable(std::string_view Text) {
  constexpr size_t LongestEscape = 6;
  std::vector<char> Storage(Text.size() * LongestEscape + 1);
  return TextBuffer(Storage.data(), Storage.size())
      .printable({Text.data(), Text.size()})
      .terminated();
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

Words split(std::string_view Text, std::string_view Separators) {
  Words Parts;
  while (!Text.empty()) {
    size_t End = std::min(Text.find_first_of(Separators), Text.size());
    if (End != 0)
      Parts.emplace_back(Text.substr(0, End));
    Text.remove_prefix(std::min(End + 1, Text.size()));
  }
  return Parts;
}

} // namespace secheap::command
