// The words that the wrapper's parts share.
#pragma once

#include <algorithm>
#include <initializer_list>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace secheap::wrapper {

using Arguments = std::vector<std::string>;

/// Ends the wrapper with a message in clang's form.
struct Error : std::runtime_error {
  using std::runtime_error::runtime_error;
};

inline bool startsWith(std::string_view Text, std::string_view Prefix) {
  return Text.substr(0, Prefix.size()) == Prefix;
}

inline bool isOneOf(std::string_view Word, std::initializer_list<std::string_view> Choices) {
  return std::find(Choices.begin(), Choices.end(), Word) != Choices.end();
}

inline std::vector<std::string_view> splitAtCommas(std::string_view List) {
  std::vector<std::string_view> Items;
  for (size_t Comma = List.find(','); Comma != std::string_view::npos; Comma = List.find(',')) {
    Items.push_back(List.substr(0, Comma));
    List.remove_prefix(Comma + 1);
  }
  Items.push_back(List);
  return Items;
}

} // namespace secheap::wrapper
