// The scanf parser stays within the format, and gives offsets that are safe to rewrite it by.
#include "checks/scan_format.h"
#include "fuzzing.h"

using namespace secheap::checks;

namespace {

template <class Char> void parse(const std::vector<Char> &text, ScanDialect dialect) {
  ScanFormat<Char> format(text.data(), dialect);
  size_t end = 0;
  for (ScanConversion each; format.next(each); end = each.end) {
    REQUIRE(end <= each.start && each.start < each.body && each.body <= each.modifier);
    REQUIRE(each.modifier <= each.letter && each.letter < each.end && each.end < text.size());
    REQUIRE(text[each.start] == '%');
    REQUIRE((each.argument == 0) == (each.kind == ScanConversion::Discarded));
    REQUIRE(each.argument == 0 || (each.elementBytes != 0 && each.elementBytes <= 16));
  }
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  for (const ScanDialect dialect : {ScanDialect::Gnu, ScanDialect::Iso}) {
    parse(terminated<char>(data, size), dialect);
    parse(terminated<wchar_t>(data, size), dialect);
  }
  return 0;
}
