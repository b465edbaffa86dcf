#include "base/text.h"

namespace secheap {
namespace {

constexpr char kDigits[] = "0123456789abcdef";

char lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }

} // namespace

bool Text::equalsIgnoringCase(Text other) const {
  for (size_t i = 0; i < size && size == other.size; i++)
    if (lower(data[i]) != lower(other.data[i]))
      return false;
  return size == other.size;
}

bool Text::toNumber(uint64_t &number) const {
  const unsigned base = first(2).equalsIgnoringCase("0x") ? 16 : 10;
  const Text digits = from(base == 16 ? 2 : 0);
  number = 0;
  for (const char digit : digits) {
    const size_t value = Text(kDigits, base).find(lower(digit));
    if (value == base || __builtin_mul_overflow(number, base, &number) ||
        __builtin_add_overflow(number, value, &number))
      return false;
  }
  return !digits.empty();
}

Character Character::firstOf(Text text) {
  static constexpr uint32_t kLeast[] = {0, 0, 0x80, 0x800, 0x10000};
  const Character malformed = {text.first(1), kReplacement};
  uint32_t point = static_cast<unsigned char>(text[0]);
  size_t length = 0;
  while ((point & (0x80U >> length)) != 0)
    length++;
  if (length == 0)
    return {text.first(1), point};
  if (length == 1 || length > min<size_t>(4, text.size))
    return malformed;
  point &= 0x7fU >> length;
  for (const char next : text.first(length).from(1)) {
    if ((next & 0xc0) != 0x80)
      return malformed;
    point = point << 6 | (next & 0x3f);
  }
  const bool isSurrogate = point >= 0xd800 && point < 0xe000;
  if (point < kLeast[length] || point > 0x10ffff || isSurrogate)
    return malformed;
  return {text.first(length), point};
}

bool Character::isPrintable() const {
  return point >= 0x20 && (point < 0x7f || point >= 0xa0) && point != 0x2028 && point != 0x2029 &&
         (point != kReplacement || bytes.size != 1);
}

TextBuffer &TextBuffer::add(char character) {
  if (size < capacity) {
    data[size++] = character;
    data[size] = '\0';
  }
  return *this;
}

TextBuffer &TextBuffer::add(Text text) {
  for (const char character : text)
    add(character);
  return *this;
}

TextBuffer &TextBuffer::digits(uint64_t number, unsigned base) {
  char reversed[20];
  size_t count = 0;
  do
    reversed[count++] = kDigits[number % base];
  while ((number /= base) != 0);
  while (count != 0)
    add(reversed[--count]);
  return *this;
}

TextBuffer &TextBuffer::decimal(uint64_t number) { return digits(number, 10); }

TextBuffer &TextBuffer::hex(uint64_t number) { return add("0x").digits(number, 16); }

TextBuffer &TextBuffer::inHex(Text bytes) {
  for (const unsigned char byte : bytes)
    add(kDigits[byte >> 4]).add(kDigits[byte & 15]);
  return *this;
}

TextBuffer &TextBuffer::printable(Text text) {
  while (!text.empty()) {
    const Character next = Character::firstOf(text);
    if (next.isPrintable())
      add(next.bytes);
    else
      for (const char &byte : next.bytes)
        add("\\x").inHex({&byte, 1});
    text = text.from(next.bytes.size);
  }
  return *this;
}

} // namespace secheap
