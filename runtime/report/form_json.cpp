#include "os/syscall.h"
#include "report/forms.h"
#include "report/host.h"
#include "report/json.h"
#include "report/turn.h"

namespace secheap::report {
namespace {

void addIfKnown(TextBuffer &out, Text key, Text value) {
  if (!value.empty())
    jsonString(jsonKey(out, key), value.first(kMostName));
}

// A report is one line, so the last cannot be written first and completed later.
void addStack(TextBuffer &out, Text key, const Stack &stack, const abi::Site *site) {
  writeFrames(jsonKey(out, key).add('['), stack, site, !Turn::isEnding(),
              [&](const Frame &frame, size_t number) {
                jsonAddress(out.add(number == 0 ? "" : ",").add("{\"pc\":"), frame.pc);
                addIfKnown(out, "module", frame.module);
                if (*frame.module)
                  jsonAddress(jsonKey(out, "offset"), frame.offset);
                addIfKnown(out, "build_id", frame.buildId);
                addIfKnown(out, "function", frame.function);
                addIfKnown(out, "file", frame.file);
                if (frame.line != 0)
                  jsonKey(out, "line").decimal(frame.line);
                out.add('}');
              });
  out.add(']');
}

void addBlock(TextBuffer &out, const Subject &block, uintptr_t address) {
  if (block.state == Subject::None) {
    out.add("null");
    return;
  }
  jsonString(out.add("{\"state\":"), block.state == Subject::Live ? "live" : "freed");
  if (block.state == Subject::Live || block.size != 0)
    jsonKey(out, "size").decimal(block.size);
  if (block.start != 0) {
    jsonAddress(jsonKey(out, "address"), block.start);
    jsonKey(out, "offset").add(address < block.start ? "-" : "");
    out.decimal(max(address, block.start) - min(address, block.start));
  }
  out.add('}');
}

void addExcess(TextBuffer &out, Excess excess) {
  if (excess.before != 0)
    jsonKey(out, "before").decimal(excess.before);
  if (excess.past != 0)
    jsonKey(out, "past").decimal(excess.past);
}

void addProcess(TextBuffer &out) {
  SECHEAP_BULKY static char storage[kMostName + 1];
  TextBuffer program(storage, sizeof storage);
  addProgramPath(program);
  addIfKnown(out, "host", hostName());
  addIfKnown(out, "executable", program.text());
  jsonKey(out, "thread").decimal(os::call(SYS_gettid));
  jsonString(jsonKey(out, "version"), SECHEAP_VERSION);
  jsonKey(out, "ended").add(Turn::isEnding() ? "true" : "false");
}

} // namespace

void writeJson(TextBuffer &out, const Diagnosis &diagnosis) {
  const Error &error = diagnosis.error;
  jsonString(jsonKey(openJsonLine(out), "kind"), nameOf(error.kind));
  jsonString(jsonKey(out, "function"), error.caller.function);
  jsonString(jsonKey(out, "access"), nameOf(error.access));
  jsonAddress(jsonKey(out, "address"), error.address);
  jsonKey(out, "size").decimal(error.size);
  addBlock(jsonKey(out, "block"), diagnosis.block, error.address);
  jsonString(jsonKey(out, "description"), diagnosis.words);
  addExcess(out, diagnosis.excess);
  if (error.access == Access::PastWrite)
    jsonString(jsonKey(out, "hint"), kHowToFindWrite);
  addProcess(out);
  jsonAddress(jsonKey(out, "id"), diagnosis.id());
  jsonString(jsonKey(out, "place"), diagnosis.place);
  addStack(out, "stack", diagnosis.stack, error.caller.site);
  if (diagnosis.origins.freed.count != 0)
    addStack(out, "freed", diagnosis.origins.freed, nullptr);
  if (diagnosis.origins.allocated.count != 0)
    addStack(out, "allocated", diagnosis.origins.allocated, nullptr);
  out.add("}\n");
}

void writeJson(TextBuffer &out, const Repeats &repeats) {
  jsonAddress(jsonKey(openJsonLine(out), "id"), repeats.id);
  jsonKey(out, "repeats").decimal(repeats.count);
  addExcess(out, repeats.excess);
  out.add("}\n");
}

} // namespace secheap::report
