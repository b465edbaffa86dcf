// Text without libc: a view of some, and a fixed buffer to build some in.
#pragma once

#include "base/bits.h"

namespace secheap {

struct Text {
  const char *data = "";
  size_t size = 0;

  constexpr Text() = default;
  constexpr Text(const char *start, size_t length) : data(start), size(length) {}
  constexpr Text(const char *terminated) : data(terminated) {
    while (data[size])
      size++;
  }

  constexpr bool empty() const { return size == 0; }
  constexpr char operator[](size_t index) const { return data[index]; }
  constexpr const char *begin() const { return data; }
  constexpr const char *end() const { return data + size; }
  constexpr Text first(size_t count) const { return {data, min(count, size)}; }
  constexpr Text from(size_t start) const {
    return {data + min(start, size), size - min(start, size)};
  }

  // The index of the first `wanted`, or `size`.
  constexpr size_t find(char wanted) const {
    size_t index = 0;
    while (index < size && data[index] != wanted)
      index++;
    return index;
  }

  // What follows the last '/'.
  constexpr Text fileName() const {
    size_t start = size;
    while (start != 0 && data[start - 1] != '/')
      start--;
    return from(start);
  }

  constexpr bool operator==(Text other) const {
    for (size_t i = 0; i < size && size == other.size; i++)
      if (data[i] != other.data[i])
        return false;
    return size == other.size;
  }
  constexpr bool startsWith(Text prefix) const { return first(prefix.size) == prefix; }
  constexpr bool endsWith(Text suffix) const {
    return size >= suffix.size && from(size - suffix.size) == suffix;
  }

  // The index of the first `part`, or `size`.
  constexpr size_t search(Text part) const {
    size_t index = 0;
    while (index < size && !from(index).startsWith(part))
      index++;
    return index;
  }
  constexpr bool contains(Text part) const { return search(part) != size; }

  bool equalsIgnoringCase(Text other) const;

  // All of it, in decimal, or in hex after "0x". False if it is neither, or too large.
  bool toNumber(uint64_t &number) const;
};

// One character of UTF-8. A byte that starts none stands for kReplacement.
struct Character {
  static constexpr uint32_t kReplacement = 0xfffd;

  Text bytes;
  uint32_t point;

  // The text must not be empty.
  static Character firstOf(Text text);

  // False for such a byte, and for what terminals obey or some readers end a line at.
  bool isPrintable() const;
};

// Cuts off what does not fit. The text is always terminated.
class TextBuffer {
public:
  TextBuffer(char *storage, size_t bytes) : data(storage), capacity(bytes - 1) { clear(); }
  TextBuffer(const TextBuffer &) = delete;
  TextBuffer &operator=(const TextBuffer &) = delete;

  TextBuffer &add(char character);
  TextBuffer &add(Text text);
  TextBuffer &decimal(uint64_t number);
  TextBuffer &hex(uint64_t number);
  TextBuffer &inHex(Text bytes);
  // For text from outside: what is not printable becomes escapes, of up to four bytes for each.
  TextBuffer &printable(Text text);

  void clear() { data[size = 0] = '\0'; }
  Text text() const { return {data, size}; }
  const char *terminated() const { return data; }

private:
  TextBuffer &digits(uint64_t number, unsigned base);

  char *data;
  size_t capacity;
  size_t size = 0;
};

template <size_t kBytes> class FixedText : public TextBuffer {
public:
  FixedText() : TextBuffer(storage, kBytes) {}

private:
  char storage[kBytes];
};

} // namespace secheap
