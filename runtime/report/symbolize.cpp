#include "report/symbolize.h"

#include "options/options.h"
#include "os/code.h"
#include "os/elf_file.h"
#include "os/memory.h"
#include "os/tool.h"
#include "report/host.h"

#include <limits.h>
#include <new>

namespace secheap::report {
namespace {

constexpr unsigned kToolSeconds = 10;

Text takeLine(Text &rest) {
  const Text line = rest.first(rest.find('\n'));
  rest = rest.from(line.size + 1);
  return line;
}

// "file:line", perhaps with " (discriminator n)" after it.
void readLocation(Text location, Frame &frame) {
  size_t colon = location.size;
  while (colon > 0 && location[colon - 1] != ':')
    colon--;
  frame.line = 0;
  for (const char digit : location.from(colon)) {
    if (digit < '0' || digit > '9')
      break;
    frame.line = frame.line * 10 + (digit - '0');
  }
  frame.file = colon == 0 || frame.line == 0 ? Text() : location.first(colon - 1);
}

// A file that was replaced since it was loaded would give wrong names.
bool holds(const os::ElfFile &file, const os::Code &code) {
  return !file.empty() && file.buildId() == code.buildId();
}

// Too large for a signal stack, so it gets a mapping.
class Symbolizer {
public:
  Symbolizer(const Stack &frames, bool withTools)
      : stack(frames), hasTool(withTools && findSymbolizer(tool)) {
    addProgramPath(program);
  }

  void visitFrame(size_t index, void (*visit)(const Frame &, void *), void *context) {
    Frame frame = {stack.pcs[index], 0, "", {}, {}, {}, 0};
    os::Code code;
    if (!os::findCode(frame.pc, code))
      return visit(frame, context);
    frame.offset = frame.pc - code.bias;
    frame.module = code.isProgram() ? program.terminated() : code.path;
    buildId.clear();
    frame.buildId = buildId.inHex(code.buildId()).text();
    const os::ElfFile byName(frame.module);
    const os::ElfFile loaded(pathToOpen(code));
    if (!holds(byName, code) && !holds(loaded, code))
      return visit(frame, context);
    const Text symbol = (holds(loaded, code) ? loaded : byName).functionAt(frame.offset);
    if (hasTool && !isAnswered(index) && holds(byName, code))
      askAboutModule(index, code, frame.module);
    Text rest = isAnswered(index) ? answerTo(index) : Text();
    do {
      const Text function = takeLine(rest);
      readLocation(takeLine(rest), frame);
      // With neither a line nor a symbol, addr2line names whatever comes before.
      const bool named =
          !function.empty() && !function.startsWith("??") && (frame.line != 0 || !symbol.empty());
      frame.function = named ? function : symbol;
      visit(frame, context);
    } while (!rest.empty());
  }

private:
  // One run answers for all the frames in a module.
  void askAboutModule(size_t first, const os::Code &code, const char *path) {
    size_t count = 0;
    arguments[count++] = tool.terminated();
    if (tool.text().fileName().startsWith("llvm-"))
      arguments[count++] = "--output-style=GNU";
    static constexpr const char *kFlags[] = {"-a", "-f", "-i", "-C", "-e"};
    for (const char *flag : kFlags)
      arguments[count++] = flag;
    arguments[count++] = path;
    uint32_t members = 0;
    static_assert(kMostFrames <= 32);
    for (size_t index = first; index < stack.count; index++) {
      if (os::Code other; !os::findCode(stack.pcs[index], other) || other.path != code.path)
        continue;
      members |= 1U << index;
      offsets[index].clear();
      offsets[index].hex(stack.pcs[index] - code.bias);
      arguments[count++] = offsets[index].terminated();
    }
    arguments[count] = nullptr;
    Text rest = os::runTool(arguments, output + used, sizeof output - used, kToolSeconds);
    used += rest.size;
    hasTool = !rest.empty(); // One that hangs gets no second turn.
    // Each answer is the address, and then two lines for each function, innermost first.
    for (; members != 0 && takeLine(rest).startsWith("0x"); members &= members - 1) {
      const size_t index = __builtin_ctz(members);
      answerStarts[index] = rest.data;
      while (!rest.empty() && !rest.startsWith("0x")) {
        takeLine(rest);
        takeLine(rest);
      }
      answerSizes[index] = rest.data - answerStarts[index];
      answered |= 1U << index;
    }
  }

  bool isAnswered(size_t index) const { return answered >> index & 1; }
  Text answerTo(size_t index) const { return {answerStarts[index], answerSizes[index]}; }

  const Stack &stack;
  FixedText<PATH_MAX> tool, program;
  FixedText<129> buildId;
  FixedText<24> offsets[kMostFrames];
  uint32_t answered = 0; // A bit for each frame.
  const char *answerStarts[kMostFrames];
  size_t answerSizes[kMostFrames];
  const char *arguments[kMostFrames + 9];
  char output[256 * kKiB];
  size_t used = 0;
  bool hasTool;
};

} // namespace

bool findSymbolizer(TextBuffer &path) {
  if (!options->symbolize || !os::mayRunTools())
    return false;
  if (os::findTool("llvm-symbolizer", path))
    return true;
  for (unsigned version = kNewestLlvm; version >= kOldestLlvm; version--) {
    FixedText<32> name;
    if (os::findTool(name.add("llvm-symbolizer-").decimal(version).text(), path))
      return true;
  }
  return os::findTool("addr2line", path);
}

void symbolize(const Stack &stack, bool withTools, void (*visit)(const Frame &, void *),
               void *context) {
  const size_t bytes = alignUp(sizeof(Symbolizer), os::pageSize());
  const uintptr_t memory = os::mapAligned(bytes, os::pageSize(), os::Protection::ReadWrite);
  Symbolizer *symbolizer = memory ? new (pointerTo(memory)) Symbolizer(stack, withTools) : nullptr;
  for (size_t index = 0; index < stack.count; index++) {
    const uintptr_t pc = stack.pcs[index];
    if (symbolizer)
      symbolizer->visitFrame(index, visit, context);
    else if (os::Code code; os::findCode(pc, code))
      visit({pc, pc - code.bias, code.path, {}, {}, {}, 0}, context);
    else
      visit({pc, 0, "", {}, {}, {}, 0}, context);
  }
  if (memory != 0)
    os::unmap(memory, bytes);
}

} // namespace secheap::report
