#include "checks/addresses.h"

#include "checks/format_digits.h"

namespace secheap::checks {
namespace {

bool isSpace(char each) { return each == ' ' || (each >= '\t' && each <= '\r'); }

} // namespace

// Letters end the walk, even in a hexadecimal part, so this errs towards an early end.
void judgeDottedAddress(const Call &call) {
  const size_t access = call.row.accessCount - 1;
  const size_t room = call.roomOf(access);
  if (room == map::kUnbounded)
    return;
  const char *const text = pointerTo<char>(call.addressOf(access));
  size_t length = 0;
  for (int dots = 0; length < room; length++)
    if (text[length] == '.' ? ++dots > 3 : !isDigit(text[length]))
      break;
  judgeTouched(call, access, length + 1);
}

void judgeEthernetLine(const Call &call) {
  const size_t access = call.row.accessCount - 1;
  const size_t room = call.roomOf(access);
  const char *const line = pointerTo<char>(call.addressOf(access));
  if (!line)
    return;
  const auto isInWord = [&](size_t at) {
    return at < room && line[at] != 0 && line[at] != '#' && !isSpace(line[at]);
  };
  size_t end = 0, colons = 0;
  for (; isInWord(end); end++)
    colons += line[end] == ':';
  if (colons != 5) {
    judgeTouched(call, access, 1);
    return;
  }
  while (end < room && isSpace(line[end]))
    end++;
  const size_t start = end;
  while (isInWord(end))
    end++;
  if (judgeTouched(call, access, end + 1) && end != start)
    judgeTouched(call, 0, end - start + 1);
}

// A name is a chain of counted labels, up to an empty one or to a pointer of two bytes.
void judgePackedName(const Call &call) {
  constexpr uint8_t kLongestLabel = 63;
  const size_t access = call.row.accessCount - 1;
  const uintptr_t name = call.addressOf(access), end = call.arguments[1];
  const size_t room = call.roomOf(access);
  if (end <= name || end - name <= room)
    return;
  size_t at = 0;
  while (at < room) {
    const auto length = loadFrom<uint8_t>(name + at);
    if (length == 0 || length > kLongestLabel)
      return;
    at += 1 + length;
  }
  if (at < end - name)
    judge(call, access, at + 1);
}

} // namespace secheap::checks
