#include "options/scanner.h"
#include "options/table.h"

namespace secheap {
namespace {

constexpr size_t kMostText = 64 * kKiB;
constexpr size_t kMostQuoted = 80;

const OptionRow *rowNamed(Text key) {
  for (const OptionRow &row : kOptionRows)
    if (key.equalsIgnoringCase(row.name))
      return &row;
  return nullptr;
}

bool parseFlag(Text text, uint32_t &value) {
  static constexpr const char *kWords[] = {"0", "1", "false", "true", "off", "on", "no", "yes"};
  for (uint32_t index = 0; index < sizeof kWords / sizeof *kWords; index++) {
    if (text.equalsIgnoringCase(kWords[index])) {
      value = index % 2;
      return true;
    }
  }
  return false;
}

bool parseNumber(Text text, uint32_t most, uint32_t &value) {
  uint64_t number = 0;
  for (const char digit : text) {
    number = number * 10 + (digit - '0');
    if (digit < '0' || digit > '9' || number > most)
      return false;
  }
  value = static_cast<uint32_t>(number);
  return !text.empty();
}

bool parseValue(const OptionRow &row, const Setting &setting, uint32_t &value) {
  if (setting.unclosedQuote)
    return false;
  // An empty path lets the user take back the program's default.
  if (row.type == OptionType::Path)
    return setting.hasValue && setting.value.size <= kMostPathBytes;
  if (row.type == OptionType::Flag)
    return parseFlag(setting.value, value);
  if (row.type == OptionType::Number)
    return parseNumber(setting.value, row.most, value);
  for (value = 0; !row.word(value).empty(); value++)
    if (setting.value.equalsIgnoringCase(row.word(value)))
      return true;
  return false;
}

TextBuffer &quote(TextBuffer &out, Text text) {
  return out.add('\'')
      .printable(text.first(kMostQuoted))
      .add(text.size > kMostQuoted ? "...'" : "'");
}

SECHEAP_COLD void warnOf(const OptionRow *row, const Setting &setting, LineSink warn,
                         void *context) {
  FixedText<1024> line;
  if (!row) {
    quote(line.add("unknown option "), setting.key).add("; allowed: ");
    for (const OptionRow &each : kOptionRows)
      line.add(&each == kOptionRows ? "" : ", ").add(each.name);
  } else {
    if (setting.unclosedQuote)
      line.add("no closing quote");
    else if (setting.value.empty())
      line.add("no value");
    else
      quote(line.add("bad value "), setting.value);
    row->describeAllowed(line.add(" for ").add(row->name).add("; allowed: "));
  }
  warn(line.text(), context);
}

void apply(Options *result, Text text, LineSink warn, void *context) {
  if (text.size > kMostText) {
    if (warn)
      warn("the options are longer than 64 KiB, and are ignored", context);
    return;
  }
  SettingScanner scanner(text);
  for (Setting setting; scanner.next(setting);) {
    const OptionRow *row = rowNamed(setting.key);
    uint32_t value = 0;
    if (!row || !parseValue(*row, setting, value)) {
      if (warn)
        warnOf(row, setting, warn, context);
    } else if (result && row->type == OptionType::Path) {
      row->setPath(*result, setting.value);
    } else if (result) {
      row->set(*result, value);
    }
  }
}

} // namespace

void parseOptions(Options &result, Text defaults, Text overrides, LineSink warn, void *context,
                  Text base) {
  // A silent first round finds the profile.
  result.profile = Profile::Default;
  apply(&result, defaults, nullptr, nullptr);
  apply(&result, overrides, nullptr, nullptr);
  const Profile profile = result.profile;
  for (const OptionRow &row : kOptionRows)
    row.reset(result, profile);
  apply(&result, base, warn, context);
  apply(&result, defaults, warn, context);
  apply(&result, overrides, warn, context);
}

void checkOptions(Text text, LineSink warn, void *context) { apply(nullptr, text, warn, context); }

} // namespace secheap
