// Takes SecHeap's flags, which clang would refuse, out of a command line.
#pragma once

#include "Arguments.h"

namespace secheap::wrapper {

struct Request {
  bool Enabled = false;
  bool LinksRuntime = true;
  bool SharedRuntime = false;
  bool Recovers = false;
  bool StrictFields = false;
  bool LinksFuzzer = false;
  std::string Level = "calls";
  Arguments IgnoreLists;
  Arguments ForClang;
  std::string Warning; ///< Empty if there is nothing to say.
};

/// Throws an Error if SecHeap is on together with something that it cannot honour.
Request parseRequest(const Arguments &Given);

} // namespace secheap::wrapper
