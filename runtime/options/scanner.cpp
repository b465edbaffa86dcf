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

} // namespace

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
