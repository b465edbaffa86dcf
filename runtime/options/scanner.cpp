#include "options/scanner.h"

namespace secheap {
namespace {

constexpr Text kByteOrderMark = "\xef\xbb\xbf";
constexpr Text kNoBreakSpace = "\xc2\xa0"; // Comes with text that was pasted from a web page.

// The length of the blank or the separator that `text` starts with, or 0.
size_t blankAt(Text text) {
  if (text.startsWith(" ") || text.startsWith("\t"))
    return 1;
  return text.startsWith(kNoBreakSpace) ? kNoBreakSpace.size : 0;
}

size_t separatorAt(Text text) {
  constexpr Text kSeparators = ":,\r\n";
  if (!text.empty() && kSeparators.find(text[0]) < kSeparators.size)
    return 1;
  return text.startsWith(kByteOrderMark) ? kByteOrderMark.size : blankAt(text);
}

Text skip(Text text, size_t (*lengthAt)(Text)) {
  while (const size_t length = lengthAt(text))
    text = text.from(length);
  return text;
}

bool startsWithQuote(Text text) { return text.startsWith("\"") || text.startsWith("'"); }

// Without the blanks around it, and without a comment: one starts a word, outside quotes.
Text contentOf(Text line) {
  while (line.startsWith(kByteOrderMark) || blankAt(line) != 0)
    line = line.from(separatorAt(line));
  size_t end = 0;
  char quote = 0;
  for (size_t at = 0; at < line.size;) {
    const Text rest = line.from(at);
    if (const size_t blank = quote ? 0 : blankAt(rest)) {
      at += blank;
      continue;
    }
    const bool startsWord = at == 0 || at != end;
    if (!quote && (startsWord || line[at - 1] == ']') && (rest[0] == '#' || rest[0] == ';'))
      break;
    if (rest[0] == quote)
      quote = 0;
    else if (!quote && startsWithQuote(rest) && (startsWord || line[at - 1] == '='))
      quote = rest[0];
    end = ++at;
  }
  return line.first(end);
}

// What stands between the brackets. Empty unless it can name a program.
Text sectionName(Text header) {
  if (header[header.size - 1] != ']')
    return {};
  Text name = contentOf(header.first(header.size - 1).from(1));
  if (name.size > 1 && startsWithQuote(name) && name[name.size - 1] == name[0])
    name = name.first(name.size - 1).from(1);
  if (name.find('*') < name.size || name.find('?') < name.size)
    return {};
  return name.startsWith("/") || name.find('/') == name.size ? name : Text();
}

} // namespace

const HostLine *HostScanner::next() {
  do {
    if (rest.empty())
      return nullptr;
    size_t length = 0;
    while (length < rest.size && rest[length] != '\n' && rest[length] != '\r')
      length++;
    line.number++;
    line.text = contentOf(rest.first(length));
    rest = rest.from(length + (rest.from(length).startsWith("\r\n") ? 2 : 1));
  } while (line.text.empty());
  line.kind = HostLine::Settings;
  // With one bracket missing it is still meant as a section, whose lines must not reach others.
  if (line.text.startsWith("[") ||
      (line.text[line.text.size - 1] == ']' && line.text.find('=') == line.text.size)) {
    line.text = line.text.startsWith("[") ? sectionName(line.text) : Text();
    line.kind = line.text.empty() ? HostLine::BadSection : HostLine::Section;
    line.applies = !line.text.empty() && host.isNamedBy(line.text);
  }
  return &line;
}

Text SettingScanner::takeWord(bool endsAtEquals) {
  size_t length = 0;
  while (length < rest.size && separatorAt(rest.from(length)) == 0 &&
         !(endsAtEquals && rest[length] == '='))
    length++;
  const Text word = rest.first(length);
  rest = rest.from(length);
  return word;
}

bool SettingScanner::next(Setting &setting) {
  rest = skip(rest, separatorAt);
  // Docker's env files and the like keep the quotes around the whole text.
  if (startsWithQuote(rest)) {
    size_t last = rest.size - 1;
    while (last > 0 && separatorAt(rest.from(last)) != 0)
      last--;
    if (last > 0 && rest[last] == rest[0])
      rest = skip(rest.first(last).from(1), separatorAt);
  }
  if (rest.empty())
    return false;

  setting = {};
  setting.key = takeWord(true);
  if (!skip(rest, blankAt).startsWith("="))
    return true;
  setting.hasValue = true;
  const Text afterEquals = skip(rest, blankAt).from(1);
  rest = skip(afterEquals, blankAt);
  if (startsWithQuote(rest)) {
    const Text inside = rest.from(1);
    setting.value = inside.first(inside.find(rest[0]));
    setting.unclosedQuote = setting.value.size == inside.size;
    rest = inside.from(setting.value.size + 1);
    return true;
  }
  const bool spaced = rest.size != afterEquals.size;
  setting.value = takeWord(false);
  // In "a= b=1" the first value is missing.
  if (spaced && setting.value.find('=') < setting.value.size) {
    rest = afterEquals;
    setting.value = {};
  }
  return true;
}

} // namespace secheap
