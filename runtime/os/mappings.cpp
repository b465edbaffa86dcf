#include "os/mappings.h"

#include "os/file.h"
#include "os/memory.h"

#include <errno.h>
#include <sys/uio.h>

namespace secheap::os {
namespace {

uintptr_t takeHex(Text &rest) {
  uintptr_t value = 0;
  for (; !rest.empty() && rest[0] != '-' && rest[0] != ' '; rest = rest.from(1))
    value = value * 16 + (rest[0] <= '9' ? rest[0] - '0' : rest[0] - 'a' + 10);
  rest = rest.from(1);
  return value;
}

Mapping parse(Text line, const Mapping &previous) {
  constexpr Text kStack = " [stack]";
  Mapping found = {};
  found.isFirstStack = line.size > kStack.size && line.from(line.size - kStack.size) == kStack;
  found.range.low = takeHex(line);
  found.range.high = takeHex(line);
  found.isReadable = line.startsWith("r");
  found.isWritable = line.from(1).startsWith("w");
  found.isShared = line.from(3).startsWith("s");
  found.followsGuard = previous.range.high == found.range.low && !previous.isReadable;
  return found;
}

} // namespace

bool forEachMapping(void (*visit)(const Mapping &, void *), void *context, bool asksAboutForks) {
  const File file(asksAboutForks ? "/proc/thread-self/smaps" : "/proc/thread-self/maps");
  Mapping last = {};
  // In smaps, lines that start with a capital follow each mapping's own, and the flags come last.
  const auto take = [&](Text line) {
    const bool hasFlags = line.startsWith("VmFlags:");
    if (line[0] < 'A' || line[0] > 'Z')
      last = parse(line, last);
    for (; hasFlags && !line.empty(); line = line.from(1))
      last.isWipedByFork |= line.startsWith(" wf");
    if (hasFlags || !asksAboutForks)
      visit(last, context);
  };
  char piece[2048];
  char line[96]; // The rest of a longer one is only a file's name.
  size_t length = 0;
  long count = 0;
  while ((count = file.read(piece, sizeof piece)) > 0) {
    for (const char next : Text(piece, count)) {
      if (next == '\n') {
        take({line, length});
        length = 0;
      } else if (length < sizeof line) {
        line[length++] = next;
      }
    }
  }
  return count == 0 && last.range.high != 0;
}

size_t residentBytes() {
  char text[64];
  const long bytes = File("/proc/thread-self/statm").read(text, sizeof text);
  size_t pages[3] = {}; // Mapped, resident, and those of them that are a file's.
  size_t field = 0;
  for (const char next : Text(text, max<long>(bytes, 0)))
    if (next == ' ')
      field++;
    else if (field < 3)
      pages[field] = pages[field] * 10 + (next - '0');
  return (pages[1] - min(pages[1], pages[2])) * pageSize();
}

long copyFromSelf(void *to, Range from) {
  const iovec target = {to, from.bytes()};
  const iovec source = {pointerTo(from.low), from.bytes()};
  const long result = call(SYS_process_vm_readv, call(SYS_gettid), &target, 1, &source, 1, 0);
  return result == -EFAULT ? 0 : result;
}

} // namespace secheap::os
