#include "report/suppressed.h"

#include "os/memory.h"
#include "os/process.h"
#include "os/syscall.h"
#include "report/counts.h"
#include "report/diagnosis.h"
#include "report/log.h"
#include "report/steps.h"
#include "report/suppressions.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <unistd.h>

namespace secheap::report {
namespace {

constexpr size_t kMostLines = kMostSuppressionBytes / Text("*:f\n").size + 1;

// Both have guard pages around them, and the first becomes read-only. Only what is used of them
// takes memory.
struct Rules {
  char text[kMostSuppressionBytes + 1]; // One byte more shows that the file is too large.
  Suppression lines[kMostLines];
};
struct Hits {
  Seen stacks; // With the index of the line that let each pass.
  LineCount lines[kMostLines];
};
SECHEAP_SEALED os::Sealed<Rules *> rules;
SECHEAP_SEALED os::Sealed<Hits *> hits;

size_t lineCount() { return suppressionLines->count; }

// A pipe must be written and closed within a second. Returns the size, or -errno.
long readAll(long descriptor, char *text) {
  timespec patience = {1, 0}; // The kernel counts it down.
  const bool isPipe = os::call(SYS_lseek, descriptor, 0, SEEK_CUR) == -ESPIPE;
  size_t size = 0;
  while (size <= kMostSuppressionBytes) {
    pollfd wanted = {static_cast<int>(descriptor), POLLIN, 0};
    if (isPipe && os::call(SYS_ppoll, &wanted, 1, &patience) == 0)
      return -ETIMEDOUT;
    const long count =
        os::call(SYS_read, descriptor, text + size, kMostSuppressionBytes + 1 - size);
    if (count == 0)
      break;
    if (count > 0)
      size += count;
    else if (count != -EINTR && (count != -EAGAIN || !isPipe))
      return count;
  }
  return static_cast<long>(size);
}

long readFile(const char *path) {
  // The caller of a set-uid program chooses its directory.
  if (path[0] != '/' && os::isPrivileged())
    return -EACCES;
  rules.value = pointerTo<Rules>(os::mapGuarded(alignUp(sizeof(Rules), os::pageSize())));
  hits.value = pointerTo<Hits>(os::mapGuarded(alignUp(sizeof(Hits), os::pageSize())));
  if (!rules.value || !hits.value)
    return -ENOMEM;
  const long descriptor =
      os::call(SYS_openat, AT_FDCWD, path, O_RDONLY | O_CLOEXEC | O_NOCTTY | O_NONBLOCK);
  if (os::failed(descriptor))
    return descriptor;
  const long size = readAll(descriptor, rules.value->text);
  os::call(SYS_close, descriptor);
  return size;
}

void warnOfFile(Text words, void * /*context*/) {
  FixedText<1280> line;
  line.add("suppressions '").printable(Text(options->suppressions).first(512));
  warn(line.add("': ").add(words).text());
}

void warnOfDemangledNames() {
  for (size_t index = 0; index < lineCount(); index++) {
    const Suppression &line = rules.value->lines[index];
    if (line.isPlace || (!line.pattern.contains("::") && !line.pattern.contains("(")))
      continue;
    SECHEAP_BULKY static char storage[PATH_MAX];
    if (TextBuffer tool(storage, sizeof storage); findSymbolizer(tool))
      return;
    FixedText<192> words;
    words.add("line ").decimal(line.number).add(" will never match, unless that very function ");
    warnOfFile(words.add("was built with SecHeap: a C++ name needs a symbolizer").text(), nullptr);
  }
}

void keepLine(const Suppression &line, void * /*context*/) {
  const size_t index = suppressionLines.value.count++;
  rules.value->lines[index] = line;
  hits.value->lines[index].line = line.line;
  hits.value->lines[index].number = line.number;
}

uint64_t hashOf(const Error &error, const Stack &stack) {
  uint64_t hash = mixIn(static_cast<uint64_t>(error.kind), addressOf(error.caller.function));
  hash = mixIn(mixIn(hash, addressOf(error.caller.site)), static_cast<uint64_t>(error.access));
  for (size_t index = 0; index < stack.count; index++)
    hash = mixIn(hash, stack.pcs[index]);
  return hash;
}

// To excuse a fault opens a guard for good, so a line must ask for that.
bool isForFaults(const Suppression &line) {
  return line.function == kFaultingLoad || line.function == kFaultingStore;
}

// Looks for a line that lets an error pass.
class Search {
public:
  explicit Search(const Error &wanted) : error(wanted), excess(excessOf(wanted)) {}

  bool admits(size_t index) const {
    const Suppression &line = rules.value->lines[index];
    return line.admits(error.kind, nameOf(error.access), error.caller.function, excess) &&
           (!isFault(error) || isForFaults(line));
  }

  template <class Matches> bool tryLines(bool ofPlaces, Matches matches) {
    for (size_t index = 0; index < lineCount() && !isDone(); index++)
      if (const Suppression &line = rules.value->lines[index];
          line.isPlace == ofPlaces && admits(index) && matches(line.pattern))
        found = index;
    return isDone();
  }

  bool tryName(Text name) {
    return tryLines(false, [&](Text pattern) { return matchesName(pattern, name); });
  }

  static void tryFrame(const Frame &frame, void *context) {
    Search &search = *static_cast<Search *>(context);
    search.tryName(frame.function);
    const Text module = frame.module ? frame.module : "";
    search.tryName(module);
    search.tryName(module.fileName());
  }

  bool mayMatchName() const {
    return Search(*this).tryLines(false, [](Text) { return true; });
  }

  bool isDone() const { return found != SIZE_MAX; }

  size_t found = SIZE_MAX;

private:
  const Error &error;
  Excess excess;
};

} // namespace

SECHEAP_SEALED os::Sealed<LineCounts> suppressionLines = {};

void loadSuppressions(bool quietly) {
  if (options->suppressions[0] == '\0')
    return;
  const long size = readFile(options->suppressions);
  if (FixedText<128> words; os::failed(size)) {
    words.add("cannot read the file: ");
    if (size == -ETIMEDOUT)
      words.add("it is a pipe that nobody writes to, or that is not closed");
    else
      addFailure(words, size);
    if (!quietly)
      warnOfFile(words.text(), nullptr);
    return;
  }
  suppressionLines.value.first = hits.value->lines;
  parseSuppressions({rules.value->text, static_cast<size_t>(size)}, keepLine,
                    quietly ? nullptr : warnOfFile, nullptr);
  // If the kernel refuses this, it refuses the sealed section too, and start-up warns of that.
  os::protect(addressOf(rules.value), alignUp(sizeof(Rules), os::pageSize()), os::Protection::Read);
  if (!quietly)
    warnOfDemangledNames();
}

bool maySuppressFaults() {
  for (size_t index = 0; index < lineCount(); index++)
    if (isForFaults(rules.value->lines[index]))
      return true;
  return false;
}

bool wasSuppressed(const Error &error, const Stack &stack) {
  uint16_t index = 0;
  if (lineCount() == 0 || !hits.value->stacks.find(hashOf(error, stack), index) ||
      index >= lineCount() || !Search(error).admits(index))
    return false;
  hits.value->lines[index].hits.add(1);
  return true;
}

bool isSuppressed(const Error &error, const Stack &stack, bool withTools) {
  if (lineCount() == 0)
    return false;
  Search search(error);
  const Steps steps(error, stack);
  if (!search.tryLines(true, [&](Text place) { return steps.isAt(place); }) &&
      !search.tryName(error.caller.function) &&
      !search.tryName(frameOfSite(error.caller.site).function) && search.mayMatchName())
    symbolize(stack, withTools, Search::tryFrame, &search);
  if (!search.isDone())
    return false;
  hits.value->stacks.add(hashOf(error, stack), static_cast<uint16_t>(search.found));
  hits.value->lines[search.found].hits.add(1);
  return true;
}

} // namespace secheap::report
