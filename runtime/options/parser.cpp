#include "options/scanner.h"
#include "options/table.h"

namespace secheap {
namespace {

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

// It would name a different file for each process, in a folder that a set-uid program's caller
// chooses.
bool isRelativePath(const OptionRow &row, Text value) {
  const bool isWord = row.offset == offsetof(Options, log_path) &&
                      (value.equalsIgnoringCase("stderr") || value.equalsIgnoringCase("syslog"));
  return row.type == OptionType::Path && !value.empty() && !value.startsWith("/") && !isWord;
}

void apply(Options *result, Text text, LineSink warn, void *context, bool isHostWide = false) {
  if (text.size > kMostOptionBytes) {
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
    } else if (isHostWide && isRelativePath(*row, setting.value)) {
      if (FixedText<64> line; warn)
        warn(line.add(row->name).add(" needs an absolute path here").text(), context);
    } else if (result && row->type == OptionType::Path) {
      row->setPath(*result, setting.value);
    } else if (result) {
      row->set(*result, value);
    }
  }
}

// The general part stands before every section, so the file's order is the order of precedence.
void apply(Options &result, const HostOptions &host) {
  HostScanner scanner(host);
  while (const HostLine *line = scanner.next())
    if (line->kind == HostLine::Settings && line->applies)
      apply(&result, line->text, nullptr, nullptr, true);
}

} // namespace

void parseOptions(Options &result, Text defaults, Text overrides, LineSink warn, void *context,
                  Text base, const HostOptions &host) {
  // A silent first round finds the profile.
  result.profile = Profile::Default;
  apply(&result, defaults, nullptr, nullptr);
  apply(result, host);
  apply(&result, overrides, nullptr, nullptr);
  const Profile profile = result.profile;
  for (const OptionRow &row : kOptionRows)
    row.reset(result, profile);
  apply(&result, base, warn, context);
  apply(&result, defaults, warn, context);
  apply(result, host);
  apply(&result, overrides, warn, context);
  if (host.isPrivileged)
    result.seed = 0;
}

void checkOptions(Text text, LineSink warn, void *context) { apply(nullptr, text, warn, context); }

// A mistake in a section is told only to the programs that it names.
void checkOptions(const HostOptions &host, LineSink warn, void *context) {
  struct Place {
    LineSink warn;
    void *context;
    size_t number;
  } place = {warn, context, 0};
  const LineSink warnAtPlace = [](Text mistake, void *where) {
    const Place &at = *static_cast<Place *>(where);
    FixedText<1024> line;
    line.add(kHostFilePath).add(':').decimal(at.number).add(": ").add(mistake);
    at.warn(line.text(), at.context);
  };
  HostScanner scanner(host);
  while (const HostLine *line = scanner.next()) {
    place.number = line->number;
    if (line->kind == HostLine::BadSection)
      warnAtPlace("a section starts with [NAME] or [/PATH], without wildcards, on a line of its "
                  "own; this one is ignored",
                  &place);
    else if (line->kind == HostLine::Settings && line->applies)
      apply(nullptr, line->text, warnAtPlace, &place, true);
  }
}

} // namespace secheap
