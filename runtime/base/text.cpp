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

TextBuffer &TextBuffer::printable(Text text) {
  for (size_t i = 0; i < text.size; i++) {
    const auto byte = static_cast<unsigned char>(text[i]);
    // UTF-8 spells the C1 controls as 0xc2 and a byte below 0xa0.
    const bool startsC1 =
        byte == 0xc2 && i + 1 < text.size && static_cast<unsigned char>(text[i + 1]) < 0xa0;
    if (byte < 0x20 || byte == 0x7f || startsC1)
      add("\\x").add(kDigits[byte >> 4]).add(kDigits[byte & 15]);
    else
      add(text[i]);
  }
  return *this;
}

} // namespace secheap
