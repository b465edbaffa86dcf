// The rules for stdio's readers of lines, and for its buffers. A line is read by one call of libc's
// own, so the stream is locked, and the thread cancelled, just as without the check.
#pragma once

#include "checks/stand_in.h"

#include <stdio.h>
#include <stdlib.h>

namespace secheap::checks {

// fgets and fgetws.
struct ReadLine {
  template <class Entry, class Function, class... Arguments>
  SECHEAP_INLINE static auto run(Facts facts, Function function, Arguments... arguments) {
    const uintptr_t words[] = {wordOf(arguments)...};
    if (SECHEAP_LIKELY(limitFits({Entry::kRow, Entry::kName, facts, words}, 0)))
      return function(arguments...);
    return runAside<Entry>(facts, function, arguments...);
  }

private:
  // How far past the room a line is followed, for the report.
  static constexpr size_t kSlack = 256;

  template <class Entry, class Function, class... Arguments>
  SECHEAP_COLD static auto runAside(Facts facts, Function function, Arguments... arguments) {
    constexpr Access kLine = Entry::kRow.accesses[0];
    using Char = std::conditional_t<kLine.elementSize == 1, char, wchar_t>;
    const uintptr_t words[] = {wordOf(arguments)...};
    const Call call = {Entry::kRow, Entry::kName, facts, words};
    uintptr_t bits[] = {bitsOf(arguments)...};
    const StandIn buffer(call, 0, StandIn::sizeFor(call, 0, kSlack));
    buffer.substitute(bits);
    buffer.mark();
    const auto result = callWith<Arguments...>(function, bits);
    const size_t written = buffer.written();
    buffer.deliver(written);

    // The report let the call go on, and the stand-in has cut the line short: read the rest.
    const size_t count = written / sizeof(Char);
    if (buffer && result && written == buffer.size() && count < call.countOf(0) &&
        pointerTo<Char>(addressOf(buffer.data()))[count - 2] != '\n') {
      bits[kLine.pointer] = call.addressOf(0) + written - sizeof(Char);
      bits[kLine.count.argument] = call.countOf(0) - (count - 1);
      callWith<Arguments...>(function, bits);
    }
    return buffer.translate(result);
  }
};

// gets has no limit to lower, so fgets reads for it.
struct Gets {
  template <class Entry, class Function, class... Size>
  static char *run(Facts facts, Function function, char *line, Size... fortifiedSize) {
    const uintptr_t words[] = {wordOf(line)};
    const Call call = {Entry::kRow, Entry::kName, facts, words};
    const size_t room = call.roomOf(0);
    if (room > INT32_MAX - 2 || ((fortifiedSize <= room) || ...))
      return function(line, fortifiedSize...);
    const StandIn buffer(call, 0, room + 2);
    if (!buffer)
      return function(line, fortifiedSize...);
    buffer.mark();
    if (!os::libc->fgets(buffer.data(), static_cast<int>(buffer.size()), stdin))
      return nullptr;
    const size_t length = buffer.written() - 1;
    if (buffer.data()[length - 1] == '\n') {
      buffer.data()[length - 1] = '\0';
      buffer.deliver(length);
      return line;
    }
    buffer.deliver(length + 1);
    if (length > room)
      function(line + length, (fortifiedSize - length)...);
    return line;
  }
};

// getline and getdelim trust the capacity that they are told, and grow the buffer only beyond it.
struct GetLine {
  template <class Entry, class Function, class... Rest>
  static long run(Facts facts, Function function, void *line, void *capacity, Rest... rest) {
    const uintptr_t words[] = {wordOf(line), wordOf(capacity)};
    const Call call = {Entry::kRow, Entry::kName, facts, words};
    if (SECHEAP_UNLIKELY(!allFit(call)))
      judgeDeclared(call);
    char **const held = static_cast<char **>(line);
    size_t *const claimed = static_cast<size_t *>(capacity);
    const size_t room = held && claimed && *held ? roomAt(addressOf(*held), true) : map::kUnbounded;
    if (room == map::kUnbounded || *claimed <= room)
      return function(line, capacity, rest...);

    char *own = nullptr;
    size_t ownCapacity = 0;
    const long length = function(&own, &ownCapacity, rest...);
    if (const size_t bytes = length + 1; bytes > *claimed) {
      std::swap(*held, own);
      *claimed = ownCapacity;
    } else if (bytes != 0) {
      if (bytes > room)
        judgeAt(call, addressOf(*held), bytes, true);
      os::libc->memcpy(*held, own, bytes);
    }
    free(own);
    return length;
  }
};

// setvbuf. The stream fills the buffer later, where no check sees it, so its size is judged now.
struct SetBuffer {
  template <class Entry, class Function>
  static int run(Facts facts, Function function, void *stream, char *buffer, int mode,
                 size_t size) {
    const uintptr_t words[] = {wordOf(stream), wordOf(buffer), wordOf(mode), size};
    const Call call = {Entry::kRow, Entry::kName, facts, words};
    if (buffer && (mode == _IOFBF || mode == _IOLBF) && size > call.roomOf(0))
      judge(call, 0, size);
    return function(stream, buffer, mode, size);
  }
};

} // namespace secheap::checks
