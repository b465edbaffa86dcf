#include "Options.h"

using namespace llvm;

namespace secheap {

static Error reject(StringRef Argument, const Twine &Reason) {
  return createStringError("invalid argument '-fplugin-arg-secheap-" + Argument + "': " + Reason);
}

Expected<PluginOptions> parsePluginOptions(ArrayRef<std::string> Arguments) {
  PluginOptions Options;
  for (StringRef Argument : Arguments) {
    auto [Name, Value] = Argument.split('=');
    if (Name == "strict-fields") {
      if (Name != Argument)
        return reject(Argument, "it takes no value");
      Options.StrictFields = true;
    } else if (Name == "level") {
      if (Value != "calls")
        return reject(Argument, "the only level is 'calls'");
    } else {
      return reject(Argument, "the options are 'level=' and 'strict-fields'");
    }
  }
  return Options;
}

} // namespace secheap
