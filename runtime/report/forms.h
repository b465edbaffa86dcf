// The two forms of a report. The caller has the turn.
#pragma once

#include "report/diagnosis.h"
#include "report/place.h"

namespace secheap::report {

// Names are cut and frames left out, so that a report always fits: a stack takes no new frame after
// kStackBytes, and a frame's names take up to six bytes for each of theirs.
inline constexpr size_t kMostName = 512;
inline constexpr size_t kStackBytes = 24 * kKiB;
inline constexpr size_t kFrameBytes = kMostName * 4 * 6 + 256;
inline constexpr size_t kReportBytes =
    3 * (kStackBytes + kFrameBytes) + 2 * kFrameBytes + kPlaceBytes;

// The text comes in up to three parts. Only the last opens files, or may start a symbolizer.
void writeRawStack(TextBuffer &out, const Stack &stack);
void writeTextHead(TextBuffer &out, const Diagnosis &diagnosis);
void writeTextStacks(TextBuffer &out, const Diagnosis &diagnosis);

void writeJson(TextBuffer &out, const Diagnosis &diagnosis);

// What has happened at a place since its last line in the log. Such a line does not name the kind,
// so that a search for one finds each place once.
struct Repeats {
  uint64_t id;
  const char *function;
  uintptr_t pc;     // Of the innermost frame.
  uintptr_t lastPc; // The same of the place's outermost step, which tells two bugs behind one
                    // library apart.
  uint64_t count;
  Excess excess; // The largest so far.
};
void writeText(TextBuffer &out, const Repeats &repeats);
void writeJson(TextBuffer &out, const Repeats &repeats);

inline constexpr char kHowToFindWrite[] =
    "to find the write, build with -fsanitize=secheap -fsanitize-secheap-level=writes; or run with "
    "SECHEAP_OPTIONS=seed=1, which repeats the addresses, and watch that byte in a debugger";

// Calls write(frame, number) for each frame that fits `out`. Where the innermost frame lacks a
// name or a line, it gets that of `site`.
template <class Write>
void writeFrames(const TextBuffer &out, const Stack &stack, const abi::Site *site, bool withTools,
                 Write write) {
  const size_t limit = out.text().size + kStackBytes;
  size_t number = 0;
  auto visit = [&](Frame frame) {
    const Frame noted = frameOfSite(number == 0 ? site : nullptr);
    if (frame.function.empty())
      frame.function = noted.function;
    if (frame.line == 0) {
      frame.file = noted.file;
      frame.line = noted.line;
    }
    frame.module = frame.module ? frame.module : "";
    frame.function = frame.function.first(kMostName);
    frame.file = frame.file.first(kMostName);
    frame.buildId = frame.buildId.first(kMostName);
    if (out.text().size < limit)
      write(frame, number++);
  };
  if (stack.count != 0)
    symbolize(
        stack, withTools,
        [](const Frame &frame, void *context) {
          (*static_cast<decltype(visit) *>(context))(frame);
        },
        &visit);
}

} // namespace secheap::report
