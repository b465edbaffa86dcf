// Whatever the options say, they can be described, and no warning can command a terminal.
#include "fuzzing.h"
#include "options/options.h"

using namespace secheap;

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  const Text text(reinterpret_cast<const char *>(data), size);
  const size_t split = text.find('|');
  Options parsed;
  parseOptions(parsed, text.first(split), text.from(split + 1), requirePrintable, nullptr);
  const HostOptions host = {text, "/bin/app"};
  checkOptions(host, requirePrintable, nullptr);
  parseOptions(parsed, "", "", nullptr, nullptr, "", host);
  if (size % 16 == 0) // It is slow beside the parser.
    describeOptions(parsed, requirePrintable, nullptr);
  return 0;
}
