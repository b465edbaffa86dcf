// secheap options: each option, with the value that it would have.
#include "Commands.h"
#include "Json.h"
#include "Process.h"
#include "options/table.h"

namespace secheap::command {
namespace {

Json valueOf(const OptionRow &Row, const Options &From) {
  if (Row.type == OptionType::Flag)
    return Row.get(From) != 0;
  if (Row.type == OptionType::Number)
    return Row.get(From);
  return stringOf(Row.type == OptionType::Path ? Row.path(From) : Row.word(Row.get(From)));
}

/// As the kernel would name it once it runs.
std::string realPathOf(const std::string &Program) {
  std::error_code Missing;
  std::string Path = std::filesystem::canonical(findProgram(Program), Missing);
  if (Missing || !std::filesystem::is_regular_file(Path))
    throw Error("there is no program " + Program);
  if (!interpreterOf(Path).empty())
    throw Error(Path + " is a script, which has the options of its interpreter; name that");
  return Path;
}

} // namespace

int listOptions(const Settings &Given, bool AsJson) {
  const Options Chosen =
      parseFor(Given.Program.empty() ? "" : realPathOf(Given.Program), Given.text());
  const Words Profiles = {"fast", "default", "strict"};
  std::vector<Options> Defaults;
  for (const std::string &Name : Profiles)
    parseOptions(Defaults.emplace_back(), "", ("profile=" + Name).c_str(), nullptr, nullptr);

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
