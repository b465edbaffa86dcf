// What becomes of an error: suppressed, counted, logged, or fatal.
#include "report/error.h"

#include "options/options.h"
#include "report/counts.h"
#include "report/ending.h"
#include "report/forms.h"
#include "report/log.h"
#include "report/open_pages.h"
#include "report/repeats.h"
#include "report/suppressed.h"
#include "report/turn.h"

#include <errno.h>

namespace secheap::report {
namespace {

bool goesOn() { return options->on_error == OnError::Log; }

void count(const Error &error) { counts.errors[static_cast<size_t>(error.kind)].add(1); }

// Whether it is known to be suppressed, or has had its report.
bool passAgain(const Error &error, const Stack &stack) {
  if (wasSuppressed(error, stack))
    return true;
  if (!countRepeat(error, stack))
    return false;
  count(error);
  return true;
}

void writeReport(const Diagnosis &diagnosis) {
  SECHEAP_BULKY static char storage[kReportBytes];
  TextBuffer out(storage, sizeof storage);
  if (Turn::isEnding()) {
    writeTextHead(out, diagnosis);
    leaveAbortMessage(out.text());
    out.clear();
  }
  if (options->log_format == LogFormat::Json) {
    writeJson(out, diagnosis);
  } else {
    if (Turn::isEnding())
      writeRawStack(out, diagnosis.stack);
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

void reportInTurn(const Error &error, const Stack &stack) {
  Turn turn;
  if (turn.granted()) {
    // Another thread may have been at the same place meanwhile.
    if (passAgain(error, stack) || isSuppressed(error, stack, false))
      return;
    if (!goesOn())
      turn.beginEnding();
    if (isSuppressed(error, stack, true))
      return;
    const Diagnosis diagnosis = diagnose(error, stack);
    count(error);
    counts.reports.add(1);
    writeReport(diagnosis);
    noteReported(diagnosis);
  }
  if (!goesOn())
    turn.abortProcess();
}

} // namespace

Counts counts;

void resetCounts() {
  if (counts.reports.load() != 0) { // Or each child would copy the page.
    counts.reports.store(0);
    for (Atomic<uint64_t> &each : counts.errors)
      each.store(0);
  }
  for (size_t index = 0; index < suppressionLines->count; index++)
    suppressionLines->first[index].hits.store(0);
  forgetReported();
}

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
  if (Turn::isThisThreads())
    return;
  // A crash handler dumps what it finds, and the process is ending already.
  if (!isInCrashHandler() && !passAgain(error, stack))
    reportInTurn(error, stack);
  openPagesFor(error);
}

bool excuse(const Error &error, const Stack &stack) {
  if (wasSuppressed(error, stack))
    return true;
  const Turn turn;
  return turn.granted() && isSuppressed(error, stack, true);
}

} // namespace secheap::report
