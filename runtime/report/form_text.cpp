#include "os/code.h"
#include "os/process.h"
#include "report/forms.h"
#include "report/host.h"

namespace secheap::report {
namespace {

void addLocation(TextBuffer &out, const Frame &frame) {
  if (!frame.file.empty()) {
    out.add(' ').printable(frame.file.first(kMostName)).add(':').decimal(frame.line);
  } else if (frame.module && *frame.module) {
    out.add(" (").printable(Text(frame.module).first(kMostName));
    out.add('+').hex(frame.offset).add(')');
  }
}

void addRaw(TextBuffer &out, uintptr_t pc) {
  os::Code code = {};
  if (os::findCode(pc, code))
    out.printable(fileNameOf(code).first(kMostName)).add('+');
  out.hex(pc - code.bias);
}

void addFrame(TextBuffer &out, const Frame &frame, size_t number) {
  out.add("    #").decimal(number).add(' ').hex(frame.pc);
  if (!frame.function.empty())
    out.add(" in ").printable(frame.function);
  addLocation(out, frame);
  if (frame.file.empty() && !frame.buildId.empty())
    out.add(" (BuildId: ").add(frame.buildId).add(')');
  out.add('\n');
}

void addOrigin(TextBuffer &out, Text title, const Stack &stack) {
  if (stack.count != 0)
    writeFrames(out.add(title), stack, nullptr, true,
                [&](const Frame &frame, size_t number) { addFrame(out, frame, number); });
}

// The compiler's note comes first: it is right even where a tail call has left no frame.
void summarize(TextBuffer &out, const Caller &caller, const Frame &innermost) {
  const Frame noted = frameOfSite(caller.site);
  const bool useNote = !noted.file.empty() || (caller.site && innermost.file.empty());
  const Frame &frame = useNote ? noted : innermost;
  out.clear();
  addLocation(out, frame);
  out.add(" in ").printable(frame.function.empty() ? caller.function
                                                   : frame.function.first(kMostName));
}

} // namespace

void writeTextHead(TextBuffer &out, const Diagnosis &diagnosis) {
  const Error &error = diagnosis.error;
  out.add("==").decimal(os::processId()).add("==ERROR: SecHeap: ").add(nameOf(error.kind));
  out.add(" in ").add(error.caller.function).add('\n').add(diagnosis.words).add('\n');
}

void writeRawStack(TextBuffer &out, const Stack &stack) {
  out.add("==").decimal(os::processId()).add("==Ending the process at");
  for (size_t index = 0; index < stack.count; index++)
    addRaw(out.add(' '), stack.pcs[index]);
  out.add('\n');
}

void writeText(TextBuffer &out, const Repeats &repeats) {
  out.add("==").decimal(os::processId()).add("==SecHeap: ").decimal(repeats.count);
  addRaw(out.add(" more in ").add(repeats.function).add(" at "), repeats.pc);
  if (repeats.lastPc != repeats.pc)
    addRaw(out.add(" from "), repeats.lastPc);
  repeats.excess.describe(out).add('\n');
}

void writeTextStacks(TextBuffer &out, const Diagnosis &diagnosis) {
  const Error &error = diagnosis.error;
  SECHEAP_BULKY static char storage[kFrameBytes];
  TextBuffer summary(storage, sizeof storage);
  summarize(summary, error.caller, {});
  writeFrames(out, diagnosis.stack, error.caller.site, true,
              [&](const Frame &frame, size_t number) {
                addFrame(out, frame, number);
                if (number == 0)
                  summarize(summary, error.caller, frame);
              });
  addOrigin(out, "The block was freed here:\n", diagnosis.origins.freed);
  addOrigin(out, "The block was allocated here:\n", diagnosis.origins.allocated);
  if (error.access == Access::PastWrite)
    out.add("HINT: ").add(kHowToFindWrite).add('\n');
  out.add("SUMMARY: SecHeap: ").add(nameOf(error.kind)).add(summary.text()).add('\n');
}

} // namespace secheap::report
