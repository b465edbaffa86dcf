#include "Options.h"

#include "IgnoreList.h"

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
    } else if (Argument == "no-warnings") {
      Options.Warns = false;
    } else if (Name == "ignorelist") {
      if (Expected<IgnoreList> List = IgnoreList::read(Value); !List)
        return List.takeError();
      Options.IgnoreLists.push_back(Value.str());
    } else if (Name == "level") {
      std::optional<Level> Named = levelNamed(Value);
      if (!Named)
        return reject(Argument, "the levels are 'calls', 'writes' and 'all'");
      Options.Checked = *Named;
    } else {
      return reject(Argument,
                    "the options are 'ignorelist=', 'level=', 'no-warnings' and 'strict-fields'");
    }
  }
  return Options;
}

} // namespace secheap
