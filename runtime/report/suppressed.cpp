#include "report/suppressed.h"

#include "os/memory.h"
#include "os/process.h"
#include "os/syscall.h"
#include "report/counts.h"
#include "report/diagnosis.h"
#include "report/log.h"
#include "report/seen.h"
#include "report/suppressions.h"

#include <errno.h>
#include <fcntl.h>

namespace secheap::report {
namespace {

// The text has pages of its own, which are sealed apart: in the sealed section they would be part
// of the library's file, and mapped into every process. One byte more shows that it is too large.
alignas(os::kMaxPageSize) SECHEAP_BULKY
    char text[alignUp(kMostSuppressionBytes + 1, os::kMaxPageSize)];
SECHEAP_SEALED os::Sealed<size_t> textSize;
SECHEAP_BULKY SeenSet suppressedStacks;

// Asks the options first: without a file, the text is not sealed.
bool inForce() { return options->suppressions[0] != '\0' && textSize.value != 0; }

long readFile(const char *path) {
  // The caller of a set-uid program chooses its directory.
  if (path[0] != '/' && os::isPrivileged())
    return -EACCES;
  const long descriptor = os::call(SYS_openat, AT_FDCWD, path, O_RDONLY | O_CLOEXEC | O_NOCTTY);
  if (os::failed(descriptor))
    return descriptor;
  size_t size = 0;
  long count = 0;
  do {
    count = os::call(SYS_read, descriptor, text + size, kMostSuppressionBytes + 1 - size);
    size += max(count, 0L);
  } while (count == -EINTR || (count > 0 && size <= kMostSuppressionBytes));
  os::call(SYS_close, descriptor);
  if (!os::failed(count))
    textSize.value = size;
  // If the kernel refuses this, it refuses the sealed section too, and start-up warns of that.
  os::protect(addressOf(text), sizeof text, os::Protection::Read);
  return count;
}

void warnOfFile(Text words, void * /*context*/) {
  FixedText<1280> line;
  line.add("suppressions '").printable(Text(options->suppressions).first(512));
  warn(line.add("': ").add(words).text());
}

uint64_t hashOf(const Error &error, const Stack &stack) {
  uint64_t hash = mixIn(static_cast<uint64_t>(error.kind), addressOf(error.caller.function));
  hash = mixIn(hash, addressOf(error.caller.site));
  for (size_t index = 0; index < stack.count; index++)
    hash = mixIn(hash, stack.pcs[index]);
  return hash;
}

struct Search {
  Kind kind;
  bool found = false;

  void tryName(Text name) { found = found || suppresses({text, textSize.value}, kind, name); }

  static void tryFrame(const Frame &frame, void *context) {
    Search &search = *static_cast<Search *>(context);
    search.tryName(frame.function);
    const Text module = frame.module ? frame.module : "";
    search.tryName(module);
    search.tryName(module.fileName());
  }
};

} // namespace

SECHEAP_SEALED os::Sealed<LineCounts> suppressionLines = {};

void loadSuppressions(bool quietly) {
  if (options->suppressions[0] == '\0')
    return;
  const long result = readFile(options->suppressions);
  if (quietly)
    return;
  if (FixedText<128> words; os::failed(result))
    warnOfFile(addFailure(words.add("cannot read the file: "), result).text(), nullptr);
  parseSuppressions({text, textSize.value}, nullptr, warnOfFile, nullptr);
}

bool wasSuppressed(const Error &error, const Stack &stack) {
  return inForce() && suppressedStacks.has(hashOf(error, stack));
}

bool isSuppressed(const Error &error, const Stack &stack, bool withTools) {
  if (!inForce())
    return false;
  if (wasSuppressed(error, stack))
    return true;
  Search search = {error.kind};
  search.tryName(error.caller.function);
  search.tryName(frameOfSite(error.caller.site).function);
  if (!search.found)
    symbolize(stack, withTools, Search::tryFrame, &search);
  if (!search.found)
    return false;
  if (suppressedStacks.full())
    suppressedStacks.clear();
  suppressedStacks.add(hashOf(error, stack));
  return true;
}

} // namespace secheap::report
