// Splits option text into settings, as people type it.
#pragma once

#include "base/text.h"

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

} // namespace secheap
