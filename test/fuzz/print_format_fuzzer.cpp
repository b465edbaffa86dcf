// The printf parser agrees with its wide twin, its quick look, and glibc's own parser.
#include "checks/print_format.h"
#include "fuzzing.h"

#include <printf.h>

using namespace secheap::checks;

namespace {

Passed passedAs(int type) {
  if (type == (PA_DOUBLE | PA_FLAG_LONG_DOUBLE))
    return Passed::LongDouble;
  return type == PA_DOUBLE ? Passed::Double : Passed::Word;
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  const auto text = terminated<char>(data, size);
  const auto wideText = terminated<wchar_t>(data, size);
  const CustomLetters none;
  const bool follows = mayFollowPointers(text.data());
  PrintFormat<char> format(text.data(), none, __GLIBC_MINOR__);
  PrintFormat<wchar_t> wide(wideText.data(), none, __GLIBC_MINOR__);
  std::vector<PrintConversion> conversions;
  for (PrintConversion each, twin; format.next(each);) {
    REQUIRE(wide.next(twin) && twin.argument == each.argument && twin.use == each.use);
    REQUIRE(follows || each.use == PrintConversion::Value || each.use == PrintConversion::Unknown);
    conversions.push_back(each);
  }
  if (!format.understood() || format.positional())
    return 0;

  std::vector<int> types(size + 1);
  const size_t count = parse_printf_format(text.data(), types.size(), types.data());
  for (const PrintConversion &each : conversions) {
    if (each.argument == 0)
      continue;
    REQUIRE(each.argument <= count);
    const int type = types[each.argument - 1];
    REQUIRE(each.passed == passedAs(type));
    REQUIRE(each.use != PrintConversion::String || type == PA_STRING);
    REQUIRE((each.use == PrintConversion::Count) == ((type & PA_FLAG_PTR) != 0));
  }
  return 0;
}
