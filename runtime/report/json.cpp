#include "report/json.h"

#include "os/process.h"

namespace secheap::report {
namespace {

// The length of the character that `text` starts with, or 0 if that is not well-formed UTF-8.
size_t decode(Text text, uint32_t &point) {
  static constexpr uint32_t kLeast[] = {0, 0, 0x80, 0x800, 0x10000};
  point = static_cast<unsigned char>(text[0]);
  size_t length = 0;
  while ((point & (0x80U >> length)) != 0)
    length++;
  if (length == 0)
    return 1;
  if (length == 1 || length > min<size_t>(4, text.size))
    return 0;
  point &= 0x7fU >> length;
  for (const char next : text.first(length).from(1)) {
    if ((next & 0xc0) != 0x80)
      return 0;
    point = point << 6 | (next & 0x3f);
  }
  const bool surrogate = point >= 0xd800 && point < 0xe000;
  return point < kLeast[length] || point > 0x10ffff || surrogate ? 0 : length;
}

// Terminals obey these, or some readers end a line at them.
bool isControl(uint32_t point) {
  return point < 0x20 || (point >= 0x7f && point < 0xa0) || point == 0x2028 || point == 0x2029;
}

void escape(TextBuffer &out, uint32_t point) {
  out.add("\\u");
  for (int shift = 12; shift >= 0; shift -= 4)
    out.add("0123456789abcdef"[point >> shift & 15]);
}

} // namespace

TextBuffer &openJsonLine(TextBuffer &out) {
  return jsonKey(out.add("{\"format\":").decimal(kJsonFormat), "pid").decimal(os::processId());
}

TextBuffer &jsonKey(TextBuffer &out, Text key) { return out.add(",\"").add(key).add("\":"); }

TextBuffer &jsonString(TextBuffer &out, Text text) {
  out.add('"');
  while (!text.empty()) {
    uint32_t point = 0;
    const size_t length = decode(text, point);
    if (length == 0 || isControl(point))
      escape(out, length == 0 ? 0xfffd : point);
    else
      out.add(point == '"' || point == '\\' ? "\\" : "").add(text.first(length));
    text = text.from(max<size_t>(length, 1));
  }
  return out.add('"');
}

TextBuffer &jsonAddress(TextBuffer &out, uintptr_t address) {
  return out.add('"').hex(address).add('"');
}

} // namespace secheap::report
