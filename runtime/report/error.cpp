// What becomes of an error: suppressed, logged once, or fatal.
#include "report/error.h"

#include "options/options.h"
#include "report/counts.h"
#include "report/forms.h"
#include "report/log.h"
#include "report/seen.h"
#include "report/suppressed.h"
#include "report/turn.h"

#include <errno.h>

namespace secheap::report {
namespace {

SECHEAP_BULKY SeenSet loggedPlaces;

bool goesOn() { return options->on_error == OnError::Log; }

// A place is one call in the program. The compiler may have made many copies of it.
uint64_t placeOf(const Error &error, const Stack &stack) {
  uint64_t hash = mixIn(static_cast<uint64_t>(error.kind), addressOf(error.caller.function));
  if (const Frame noted = frameOfSite(error.caller.site); noted.line != 0)
    return mixIn(mixIn(hash, addressOf(noted.file.data)), noted.line);
  return mixIn(hash, stack.count != 0 ? stack.pcs[0] : 0);
}

bool needsNoReport(const Error &error, const Stack &stack) {
  return (goesOn() && (loggedPlaces.full() || loggedPlaces.has(placeOf(error, stack)))) ||
         wasSuppressed(error, stack);
}

void writeReport(const Error &error, const Stack &stack) {
  SECHEAP_BULKY static char storage[kReportBytes];
  TextBuffer out(storage, sizeof storage);
  const Diagnosis diagnosis = diagnose(error, stack);
  if (options->log_format == LogFormat::Json) {
    writeJson(out, diagnosis);
  } else {
    if (Turn::isEnding())
      writeRawStack(out, stack);
    writeTextHead(out, diagnosis);
    // Whatever happens while the frames get their names, this much has been said.
    if (Turn::isEnding()) {
      writeToLog(out.text());
      out.clear();
    }
    writeTextStacks(out, diagnosis);
  }
  writeToLog(out.text());
}

} // namespace

Counts counts;

void raise(const Error &error) {
  if (Turn::isThisThreads())
    return;
  const int savedErrno = errno;
  Stack stack;
  captureStack(stack);
  raiseAt(error, stack);
  errno = savedErrno;
}

void raiseAt(const Error &error, const Stack &stack) {
  if (Turn::isThisThreads() || needsNoReport(error, stack))
    return;
  Turn turn;
  if (turn.granted()) {
    // Another thread may have been at the same place meanwhile.
    if (needsNoReport(error, stack) || isSuppressed(error, stack, false))
      return;
    if (!goesOn())
      turn.beginEnding();
    if (isSuppressed(error, stack, true))
      return;
    writeReport(error, stack);
    counts.errors[static_cast<size_t>(error.kind)].add(1);
    counts.reports.add(1);
  }
  if (!goesOn())
    turn.abortProcess();
  if (!turn.granted())
    return;
  loggedPlaces.add(placeOf(error, stack));
  if (FixedText<96> line; loggedPlaces.full())
    warn(line.decimal(SeenSet::kMost).add(" places were reported; no more will be").text());
}

} // namespace secheap::report
