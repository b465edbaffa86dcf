#include "report/suppressions.h"

namespace secheap::report {
namespace {

constexpr Text kBlanks[] = {" ", "\t", "\xc2\xa0",
                            "\xef\xbb\xbf"}; // No-break space, byte order mark.
constexpr size_t kMostQuoted = 80;

Text trim(Text text) {
  for (size_t before = 0; before != text.size;) {
    before = text.size;
    for (const Text blank : kBlanks) {
      if (text.startsWith(blank))
        text = text.from(blank.size);
      if (text.size >= blank.size && text.from(text.size - blank.size) == blank)
        text = text.first(text.size - blank.size);
    }
  }
  return text;
}

Text unquote(Text text) {
  const bool quoted =
      text.size >= 2 && (text[0] == '"' || text[0] == '\'') && text[text.size - 1] == text[0];
  return quoted ? text.first(text.size - 1).from(1) : text;
}

Text takeLine(Text &rest) {
  size_t length = 0;
  while (length < rest.size && rest[length] != '\n' && rest[length] != '\r')
    length++;
  const Text line = rest.first(length);
  rest = rest.from(length + (rest.from(length).startsWith("\r\n") ? 2 : 1));
  return line;
}

// A # inside a word stays: the name of a lambda has one.
Text withoutComment(Text line) {
  for (size_t at = 0; at < line.size; at++)
    if (line[at] == '#' && (at == 0 || line[at - 1] == ' ' || line[at - 1] == '\t'))
      return line.first(at);
  return line;
}

bool parseKind(Text name, Suppression &result) {
  result.anyKind = name == "*";
  for (size_t index = 0; index < sizeof kKindNames / sizeof *kKindNames; index++) {
    if (name.equalsIgnoringCase(kKindNames[index])) {
      result.kind = static_cast<Kind>(index);
      return true;
    }
  }
  return result.anyKind;
}

void warnOfLine(size_t number, Text line, bool badKind, LineSink warn, void *context) {
  FixedText<640> message;
  message.add("line ").decimal(number).add(" is ignored: ");
  if (badKind) {
    message.add("unknown kind '").printable(line.first(min(line.find(':'), kMostQuoted)));
    message.add("'; allowed: *");
    for (const char *name : kKindNames)
      message.add(", ").add(name);
  } else {
    message.add("expected kind:pattern, not '").printable(line.first(kMostQuoted)).add('\'');
  }
  warn(message.text(), context);
}

// Why none of the file can be used, or nothing.
Text refusalOf(Text text) {
  if (text.size > kMostSuppressionBytes)
    return "the file is larger than 64 KiB, and is ignored";
  if (text.startsWith("\xff\xfe") || text.startsWith("\xfe\xff") || text.find('\0') < text.size)
    return "the file is UTF-16 or not text, and is ignored; save it as UTF-8";
  return {};
}

} // namespace

void parseSuppressions(Text text, void (*visit)(const Suppression &, void *context), LineSink warn,
                       void *context) {
  if (const Text refusal = refusalOf(text); !refusal.empty()) {
    if (warn)
      warn(refusal, context);
    return;
  }
  for (size_t number = 1; !text.empty(); number++) {
    const Text line = trim(withoutComment(trim(takeLine(text))));
    if (line.empty())
      continue;
    const size_t colon = line.find(':');
    Suppression result = {false, {}, unquote(trim(line.from(colon + 1)))};
    if (!result.pattern.empty() && parseKind(trim(line.first(colon)), result)) {
      if (visit)
        visit(result, context);
    } else if (warn) {
      warnOfLine(number, line, !result.pattern.empty(), warn, context);
    }
  }
}

bool matchesName(Text pattern, Text name) {
  // After a mismatch only the last * need take one more character, so nothing recurses.
  size_t afterStar = 0;
  size_t starEnd = 0;
  size_t inPattern = 0;
  size_t inName = 0;
  while (!name.empty()) {
    if (inPattern == pattern.size) {
      if (inName == name.size || (inName != 0 && (name[inName] == '.' || name[inName] == '(')))
        return true;
    } else if (pattern[inPattern] == '*') {
      afterStar = ++inPattern;
      starEnd = inName;
      continue;
    } else if (inName < name.size && pattern[inPattern] == name[inName]) {
      inPattern++;
      inName++;
      continue;
    }
    if (afterStar == 0 || starEnd == name.size)
      break;
    inPattern = afterStar;
    inName = ++starEnd;
  }
  return false;
}

bool suppresses(Text text, Kind kind, Text name) {
  struct Search {
    Kind kind;
    Text name;
    bool found;
  } search = {kind, name, false};
  const auto visit = [](const Suppression &each, void *context) {
    Search &wanted = *static_cast<Search *>(context);
    if ((each.anyKind || each.kind == wanted.kind) && matchesName(each.pattern, wanted.name))
      wanted.found = true;
  };
  parseSuppressions(text, visit, nullptr, &search);
  return search.found;
}

} // namespace secheap::report
