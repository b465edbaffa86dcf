// What --json prints.
#pragma once

#include <nlohmann/json.hpp>

#include <iostream>

namespace secheap::command {

using Json = nlohmann::ordered_json;

/// In ASCII, on one line. Bytes of a name that are not UTF-8 become U+FFFD.
inline void printJson(const Json &Value) {
  std::cout << Value.dump(-1, ' ', true, Json::error_handler_t::replace) << '\n';
}

} // namespace secheap::command
