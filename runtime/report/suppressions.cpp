#include "report/suppressions.h"

#include "report/place.h"

namespace secheap::report {
namespace {

// The last two are a no-break space and a byte order mark.
constexpr Text kBlanks[] = {" ", "\t", "\xc2\xa0", "\xef\xbb\xbf"};
constexpr size_t kMostQuoted = 80;

Text trim(Text text) {
  for (size_t before = 0; before != text.size;) {
    before = text.size;
    for (const Text blank : kBlanks) {
      if (text.startsWith(blank))
        text = text.from(blank.size);
      if (text.endsWith(blank))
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

// A word ends at a blank or an equals sign, and the sign is a word too.
Text takeWord(Text &rest) {
  size_t length = min(rest.find('='), rest.size);
  for (const Text blank : kBlanks)
    length = min(length, rest.search(blank));
  const Text word = rest.first(max<size_t>(length, 1));
  rest = trim(rest.from(word.size));
  return word;
}

// Takes one line apart. Where it fails, or has a doubt, it says why in `problem`.
class LineParser {
public:
  LineParser(Suppression &into, TextBuffer &words) : result(into), problem(words) {}

  bool parse() {
    const size_t colon = result.line.find(':');
    result.pattern = unquote(trim(result.line.from(colon + 1)));
    if (result.pattern.empty())
      return refuse("expected kind:pattern, not", result.line, "");
    head = trim(result.line.first(colon));
    if (!parseKind(takeWord(head)))
      return false;
    while (!head.empty())
      if (!parseCondition(takeWord(head)))
        return false;
    if (!mayHappen())
      return false;
    if (result.isPlace)
      return checkPlace();
    doubtName(result.pattern);
    return true;
  }

private:
  bool refuse(Text before, Text quoted, Text after) {
    problem.add("is ignored: ").add(before).add(" '").printable(quoted.first(kMostQuoted));
    problem.add('\'').add(after);
    return false;
  }

  bool parseKind(Text name) {
    result.anyKind = name == "*";
    for (size_t index = 0; index < kKinds; index++) {
      if (name.equalsIgnoringCase(kKindNames[index])) {
        result.kind = static_cast<Kind>(index);
        return true;
      }
    }
    if (result.anyKind)
      return true;
    refuse("unknown kind", name, "; allowed: *");
    for (const char *each : kKindNames)
      problem.add(", ").add(each);
    return false;
  }

  bool parseCondition(Text word) {
    if (word.equalsIgnoringCase("at")) {
      result.isPlace = true;
      return true;
    }
    if (word.equalsIgnoringCase("read") || word.equalsIgnoringCase("write")) {
      if (!result.access.empty())
        return refuse("a second direction,", word, "; leave both out for either");
      result.access = word;
      return true;
    }
    const bool isCall = word.equalsIgnoringCase("call");
    const bool isPast = word.equalsIgnoringCase("past");
    if ((!isCall && !isPast && !word.equalsIgnoringCase("before")) || !(takeWord(head) == "=") ||
        head.empty())
      return refuse("unknown condition", word,
                    "; allowed: read, write, call=NAME, before=BYTES, past=BYTES, at");
    const Text value = takeWord(head);
    if (isCall) {
      result.function = value;
      return true;
    }
    uint64_t bytes = 0;
    if (!value.toNumber(bytes))
      return refuse("expected a number of bytes, not", value, "");
    result.most = (hasLimit ? result.most : Excess())
                      .with(isPast ? Excess::pastEnd(bytes) : Excess::beforeStart(bytes));
    hasLimit = true;
    return true;
  }

  bool mayHappen() {
    const Text kind = nameOf(result.kind);
    if (result.anyKind)
      return true;
    if (hasLimit && !isOverflow(result.kind))
      return refuse("it can never match, since", kind, " has no bytes before or past");
    if (hasLimit && Excess().covers(result.most))
      return refuse("it can never match, since", kind, " has at least 1 byte before or past");
    const bool isOfFree =
        result.kind == Kind::DoubleFree || result.kind == Kind::AllocDeallocMismatch;
    if (isOfFree && !result.access.empty())
      return refuse("it can never match, since", kind, " is no read or write");
    return true;
  }

  bool checkPlace() {
    for (Text rest = result.pattern; !rest.empty();) {
      const Text word = rest.first(rest.find(' '));
      if (Step step; !takeStep(rest, step))
        return refuse("expected NAME@BUILD+0xOFFSET or NAME@BUILD:LINE, not", word, "");
    }
    Step step;
    for (Text rest = result.pattern; !rest.empty() && takeStep(rest, step);)
      if (step.build.empty() && (doubtName(step.name) || doubtSymbol(step.name)))
        break;
    return true;
  }

  bool doubtSymbol(Text name) {
    if (!name.contains("::") && !name.contains("("))
      return false;
    problem.add("will never match, unless that very function was built with SecHeap: after 'at', ");
    problem.add("write the mangled name of '").printable(name.first(kMostQuoted)).add('\'');
    return true;
  }

  // A module may have any name, so the line stays in force. True if there is a doubt.
  bool doubtName(Text name) {
    bool isOther = name.startsWith("0x") || name.contains("+0x") || isSourceFile(name) ||
                   name.endsWith(".h") || name.endsWith(".hpp");
    // In a name, a colon is one of a pair, or in an ABI tag.
    for (size_t at = 0; at < name.size; at += name.from(at).startsWith("::") ? 2 : 1)
      isOther |= name[at] == ':' && !name.from(at).startsWith("::") &&
                 !name.first(at).endsWith("[abi") && !name.from(at).startsWith(":*");
    if (isOther) {
      problem.add("will never match: '").printable(name.first(kMostQuoted));
      problem.add("' is no name of a function or a module");
    }
    return isOther;
  }

  Suppression &result;
  TextBuffer &problem;
  Text head;
  bool hasLimit = false;
};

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
    Suppression result = {line, number, false, {}, {}, {}, Excess::any(), false, {}};
    FixedText<720> message;
    const size_t opening = message.add("line ").decimal(number).add(' ').text().size;
    if (LineParser(result, message).parse() && visit)
      visit(result, context);
    if (warn && message.text().size != opening)
      warn(message.text(), context);
  }
}

bool Suppression::admits(Kind errorKind, Text errorAccess, Text called, Excess excess) const {
  for (size_t at = 0; at < function.size && function.size == called.size; at++)
    if (function[at] != inCallName(called[at]))
      return false;
  return (anyKind || kind == errorKind) && most.covers(excess) &&
         (access.empty() || access.equalsIgnoringCase(errorAccess)) &&
         (function.empty() || function.size == called.size);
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

} // namespace secheap::report
