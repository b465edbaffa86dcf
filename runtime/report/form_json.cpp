#include "report/forms.h"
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

Text nameOf(Access access) {
  if (access == Access::None)
    return "none";
  if (access == Access::Free)
    return "free";
  return access == Access::Read ? "read" : "write";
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
  addStack(out, "stack", diagnosis.stack, error.caller.site);
  if (diagnosis.origins.freed.count != 0)
    addStack(out, "freed", diagnosis.origins.freed, nullptr);
  if (diagnosis.origins.allocated.count != 0)
    addStack(out, "allocated", diagnosis.origins.allocated, nullptr);
  out.add("}\n");
}

} // namespace secheap::report
