// secheap options: each option, with the value that it would have.
#include "Commands.h"
#include "Json.h"
#include "options/table.h"

namespace secheap::command {
namespace {

Json valueOf(const OptionRow &Row, const Options &From) {
  if (Row.type == OptionType::Flag)
    return Row.get(From) != 0;
  if (Row.type == OptionType::Number)
    return Row.get(From);
  Text Value = Row.type == OptionType::Path ? Row.path(From) : Row.word(Row.get(From));
  return std::string(Value.data, Value.size);
}

} // namespace

int listOptions(const Settings &Given, bool AsJson) {
  const Options Chosen = parse(Given.text());
  const Words Profiles = {"fast", "default", "strict"};
  std::vector<Options> Defaults;
  for (const std::string &Name : Profiles)
    Defaults.push_back(parse("profile=" + Name));

  Json Listed = Json::array();
  for (const OptionRow &Row : kOptionRows) {
    FixedText<6 * kMostPathBytes> Value;
    FixedText<128> Allowed;
    Row.describeValue(Chosen, Value);
    Row.describeAllowed(Allowed);
    Json ByProfile;
    for (size_t Index = 0; Index < Profiles.size(); Index++)
      ByProfile[Profiles[Index]] = valueOf(Row, Defaults[Index]);
    Listed.push_back({{"name", Row.name},
                      {"value", valueOf(Row, Chosen)},
                      {"allowed", Allowed.terminated()},
                      {"profiles", ByProfile},
                      {"help", Row.help}});
    if (!AsJson)
      std::cout << coloured(Colour::Bold, std::string(Row.name) + "=" + Value.terminated()) << " ("
                << Allowed.terminated() << ")\n    " << Row.help << '\n';
  }
  if (AsJson)
    printJson({{"options", Listed}});
  return 0;
}

} // namespace secheap::command
