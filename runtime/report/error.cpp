#include "report/error.h"

#include "os/module.h"
#include "os/process.h"

#include <execinfo.h>
#include <stdlib.h>
#include <unistd.h>

namespace secheap::report {
namespace {

SECHEAP_THREAD_LOCAL bool reporting;

TextBuffer &bytes(TextBuffer &out, size_t count) {
  return out.decimal(count).add(count == 1 ? " byte" : " bytes");
}

TextBuffer &block(TextBuffer &out, const map::Place &place) {
  return out.add("a ").decimal(place.size).add("-byte block");
}

void describeMistake(TextBuffer &out, const Error &error) {
  const map::Place &place = error.place;
  if (error.access == Access::PastWrite && place.kind != map::Place::Live) {
    out.add("WRITE at ")
        .hex(error.address)
        .add(": inside a freed block, found by its changed bytes");
    return;
  }
  if (error.access == Access::PastWrite) {
    block(out.add("WRITE past the end of "), place).add(" at ").hex(place.start);
    out.add(", found by its damaged canary");
    return;
  }
  if (error.access == Access::Free)
    out.add("FREE of ");
  else
    bytes(out.add(error.access == Access::Read ? "READ of " : "WRITE of "), error.size).add(" at ");
  out.hex(error.address).add(": ");

  if (!error.detail.empty())
    out.add(error.detail);
  else if (error.kind == Kind::StackBufferOverflow || error.kind == Kind::GlobalBufferOverflow)
    bytes(out, error.size - error.bound)
        .add(error.kind == Kind::StackBufferOverflow ? " past the end of a stack object"
                                                     : " past the end of a global object");
  else if (error.kind == Kind::DoubleFree)
    out.add("the block was already freed");
  else if (place.kind == map::Place::Foreign)
    out.add("not a block of the heap");
  else if (place.kind != map::Place::Live)
    out.add(place.kind == map::Place::Freed ? "inside a freed block" : "in no block of the heap");
  else if (error.access == Access::Free)
    block(bytes(out, place.offset).add(" from the start of "), place);
  else
    block(bytes(out, saturatingAdd(place.offset, error.size) - place.size).add(" past the end of "),
          place);
}

Text siteText(const abi::Site &site, int32_t offset) {
  return offset == 0 ? "" : reinterpret_cast<const char *>(&site) + offset;
}

void printStack() {
  constexpr int kMostFrames = 32;
  void *frames[kMostFrames];
  const int count = backtrace(frames, kMostFrames);
  for (int i = 0; i < count; i++) {
    FixedText<64> line;
    print(line.add("    #").decimal(i).add(' ').hex(addressOf(frames[i])).text());
  }
}

} // namespace

void raise(const Error &error) {
  if (reporting)
    return;
  reporting = true;
  FixedText<512> line;
  line.add("==").decimal(os::processId()).add("==ERROR: SecHeap: ").add(nameOf(error.kind));
  print(line.add(" in ").add(error.caller.function).text());
  line.clear();
  describeMistake(line, error);
  print(line.text());
  printStack();

  line.clear();
  line.add("SUMMARY: SecHeap: ").add(nameOf(error.kind));
  const abi::Site *site = error.caller.site;
  if (site && site->file != 0)
    line.add(' ').printable(siteText(*site, site->file)).add(':').decimal(site->line);
  line.add(" in ").printable(site ? siteText(*site, site->function) : error.caller.function);
  print(line.text());
  abort();
}

void warn(Text message) {
  FixedText<1200> line;
  print(line.add("==").decimal(os::processId()).add("==WARNING: SecHeap: ").add(message).text());
}

void print(Text line) {
  FixedText<1280> whole;
  os::writeAll(STDERR_FILENO, whole.add(line).add('\n').text());
}

} // namespace secheap::report
