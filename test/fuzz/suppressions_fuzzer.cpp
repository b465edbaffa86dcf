// Each line that the parser accepts lies in the text, and admits the error that it spells.
#include "fuzzing.h"
#include "report/place.h"
#include "report/suppressions.h"

using namespace secheap;
using namespace secheap::report;

namespace {

void visit(const Suppression &line, void *context) {
  const Text text = *static_cast<Text *>(context);
  REQUIRE(!line.pattern.empty());
  REQUIRE(line.pattern.begin() >= text.begin() && line.pattern.end() <= text.end());
  REQUIRE(matchesName(line.pattern, line.pattern));
  REQUIRE(line.admits(line.kind, line.access, line.function, line.most));
  Step step;
  for (Text rest = line.pattern; line.isPlace && !rest.empty();)
    REQUIRE(takeStep(rest, step));
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  Text text(reinterpret_cast<const char *>(data), size);
  parseSuppressions(text, visit, requirePrintable, &text);
  return 0;
}
