// options.def as data.
#pragma once

#include "options/options.h"

namespace secheap {

enum class OptionType : uint8_t { Flag, Number, Choice, Path };

struct OptionRow {
  const char *name;
  OptionType type;
  size_t offset;
  uint32_t byProfile[3]; // In the order of Profile.
  uint32_t most;
  const char *words; // Of a path: its default.
  const char *help;

  uint32_t get(const Options &from) const { return loadFrom<uint32_t>(addressOf(&from) + offset); }
  void set(Options &into, uint32_t value) const { storeTo(addressOf(&into) + offset, value); }
  Text path(const Options &from) const { return reinterpret_cast<const char *>(&from) + offset; }
  void setPath(Options &into, Text value) const {
    TextBuffer(reinterpret_cast<char *>(&into) + offset, kMostPathBytes + 1).add(value);
  }
  void reset(Options &into, Profile profile) const;

  // The word of a choice's value; empty past the last.
  Text word(uint32_t value) const;
  void describeValue(const Options &from, TextBuffer &out) const;
  void describeAllowed(TextBuffer &out) const;
};

inline constexpr OptionRow kOptionRows[] = {
#define SECHEAP_FLAG(name, fast, normal, strict, help)                                             \
  {#name, OptionType::Flag, offsetof(Options, name), {normal, fast, strict}, 1, "", help},
#define SECHEAP_NUMBER(name, fast, normal, strict, most, help)                                     \
  {#name, OptionType::Number, offsetof(Options, name), {normal, fast, strict}, most, "", help},
#define SECHEAP_CHOICE(name, Enumeration, words, help)                                             \
  {#name, OptionType::Choice, offsetof(Options, name), {}, 0, words, help},
#define SECHEAP_PATH(name, normal, help)                                                           \
  {#name, OptionType::Path, offsetof(Options, name), {}, 0, normal, help},
#include "options/options.def"
};

} // namespace secheap
