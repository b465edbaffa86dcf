#include "os/mappings.h"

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
  found.followsGuard = previous.range.high == found.range.low && !previous.isReadable;
  return found;
}

} // namespace

bool forEachMapping(void (*visit)(const Mapping &, void *), void *context) {
  const File file("/proc/thread-self/maps");
  Mapping last = {};
  char piece[2048];
  char line[96]; // The rest of a longer one is only a file's name.
  size_t length = 0;
  long count = 0;
  while ((count = file.read(piece, sizeof piece)) > 0) {
    for (const char next : Text(piece, count)) {
      if (next == '\n') {
        visit(last = parse({line, length}, last), context);
        length = 0;
      } else if (length < sizeof line) {
        line[length++] = next;
      }
    }
  }
  return count == 0 && last.range.high != 0;
}

void PageTable::load(uintptr_t address, size_t pages) {
  const size_t bytes = pages * sizeof *entries;
  isKnown = file.readAt(entries, bytes, address / pageSize() * sizeof *entries) ==
            static_cast<long>(bytes);
}

PageTable::Page PageTable::operator[](size_t page) const {
  if (!isKnown)
    return Page::Elsewhere;
  constexpr uint64_t kPresent = uint64_t{1} << 63;
  constexpr uint64_t kSwapped = uint64_t{1} << 62;
  if (entries[page] & kPresent)
    return Page::Resident;
  return entries[page] & kSwapped ? Page::Elsewhere : Page::Untouched;
}

long copyFromSelf(void *to, Range from) {
  const iovec target = {to, from.bytes()};
  const iovec source = {pointerTo(from.low), from.bytes()};
  const long result = call(SYS_process_vm_readv, call(SYS_gettid), &target, 1, &source, 1, 0);
  return result == -EFAULT ? 0 : result;
}

} // namespace secheap::os
