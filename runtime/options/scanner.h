// Splits option text, as people type it, into settings, and the host's file into lines.
#pragma once

#include "options/options.h"

namespace secheap {

struct Setting {
  Text key;
  Text value;
  bool hasValue = false;
  bool unclosedQuote = false;
};

class SettingScanner {
public:
  explicit SettingScanner(Text text) : rest(text) {}

  // False at the end of the text.
  bool next(Setting &setting);

private:
  Text takeWord(bool endsAtEquals);

  Text rest;
};

struct HostLine {
  enum Kind : uint8_t { Settings, Section, BadSection };

  size_t number = 0;
  Kind kind = Settings;
  Text text;           // The settings, or the section's name, without comment and outer blanks.
  bool applies = true; // A bad section applies to no program, so that its lines reach none.
};

class HostScanner {
public:
  explicit HostScanner(const HostOptions &file) : host(file), rest(file.text) {}

  // Skips lines that say nothing. Null at the end of the text.
  const HostLine *next();

private:
  const HostOptions &host;
  Text rest;
  HostLine line;
};

} // namespace secheap
