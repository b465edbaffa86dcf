#include "Strings.h"

namespace secheap::command {

Words split(std::string_view Whole, std::string_view Separators) {
  Words Parts;
  while (!Whole.empty()) {
    size_t End = std::min(Whole.find_first_of(Separators), Whole.size());
    if (End != 0)
      Parts.emplace_back(Whole.substr(0, End));
    Whole.remove_prefix(std::min(End + 1, Whole.size()));
  }
  return Parts;
}

std::string joined(const Words &Parts, std::string_view Separator) {
  std::string Whole;
  for (const std::string &Part : Parts)
    Whole.append(&Part == Parts.data() ? "" : Separator).append(Part);
  return Whole;
}

std::string inHex(uint64_t Number) { return FixedText<24>().hex(Number).terminated(); }

} // namespace secheap::command
