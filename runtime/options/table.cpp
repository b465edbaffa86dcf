#include "options/table.h"

namespace secheap {

SECHEAP_SEALED os::Sealed<Options> options;

Text OptionRow::word(uint32_t value) const {
  Text rest = words;
  for (; value != 0; value--)
    rest = rest.from(rest.find('|') + 1);
  return rest.first(rest.find('|'));
}

void OptionRow::reset(Options &into, Profile profile) const {
  if (type == OptionType::Path)
    setPath(into, words);
  else
    set(into, byProfile[static_cast<size_t>(profile)]);
}

void OptionRow::describeValue(const Options &from, TextBuffer &out) const {
  if (type == OptionType::Choice)
    out.add(word(get(from)));
  else if (type == OptionType::Path)
    out.printable(path(from));
  else
    out.decimal(get(from));
}

void OptionRow::describeAllowed(TextBuffer &out) const {
  switch (type) {
  case OptionType::Flag:
    out.add("0/1, true/false, on/off, yes/no");
    break;
  case OptionType::Number:
    out.add("0 to ").decimal(most);
    break;
  case OptionType::Path:
    out.add("a path of up to ").decimal(kMostPathBytes).add(" bytes");
    break;
  case OptionType::Choice:
    for (uint32_t value = 0; !word(value).empty(); value++)
      out.add(value == 0 ? "" : ", ").add(word(value));
    break;
  }
}

void describeOptions(const Options &current, LineSink print, void *context) {
  for (const OptionRow &row : kOptionRows) {
    FixedText<kMostPathBytes + 128> line;
    row.describeValue(current, line.add("  ").add(row.name).add('='));
    row.describeAllowed(line.add(" ("));
    print(line.add(')').text(), context);
    line.clear();
    print(line.add("      ").add(row.help).text(), context);
  }
}

} // namespace secheap
