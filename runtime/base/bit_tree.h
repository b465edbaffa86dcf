// A set of numbers in which the nearest member on either side takes a step for each factor of 64.
// It is a view of words that start as zeroes. A reader that races a writer gets a wrong answer, but
// stays inside them.
#pragma once

#include "base/atomic.h"
#include "base/bits.h"

namespace secheap {

class BitTree {
public:
  using Word = Atomic<uint64_t>;
  static constexpr size_t kNone = SIZE_MAX;

  static constexpr size_t wordsFor(size_t limit) {
    return limit <= 64 ? 1 : wordsOfLevel(limit) + wordsFor(wordsOfLevel(limit));
  }

  // For the numbers below `limit`.
  BitTree(Word *storage, size_t limit) : words(storage), count(limit) {}

  void add(size_t number) const {
    const uint64_t old = words[number / 64].load();
    words[number / 64].store(old | uint64_t{1} << number % 64);
    if (old == 0 && count > 64)
      above().add(number / 64);
  }

  void remove(size_t number) const {
    const uint64_t left = words[number / 64].load() & ~(uint64_t{1} << number % 64);
    words[number / 64].store(left);
    if (left == 0 && count > 64)
      above().remove(number / 64);
  }

  size_t atOrAfter(size_t number) const {
    if (number >= count)
      return kNone;
    if (const uint64_t bits = words[number / 64].load() >> number % 64)
      return number + __builtin_ctzll(bits);
    const size_t word = count > 64 ? above().atOrAfter(number / 64 + 1) : kNone;
    const uint64_t bits = word < wordsOfLevel(count) ? words[word].load() : 0;
    return bits == 0 ? kNone : word * 64 + __builtin_ctzll(bits);
  }

  size_t atOrBefore(size_t number) const {
    if (const uint64_t bits = words[number / 64].load() << (63 - number % 64))
      return number - __builtin_clzll(bits);
    const size_t word = number >= 64 ? above().atOrBefore(number / 64 - 1) : kNone;
    const uint64_t bits = word != kNone ? words[word].load() : 0;
    return bits == 0 ? kNone : word * 64 + floorLog2(bits);
  }

private:
  static constexpr size_t wordsOfLevel(size_t limit) { return (limit + 63) / 64; }

  // Which of these words are not zero.
  BitTree above() const { return {words + wordsOfLevel(count), wordsOfLevel(count)}; }

  Word *words;
  size_t count;
};

} // namespace secheap
