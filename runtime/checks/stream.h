// The rules for stdio's readers, and for its buffers. A stream keeps what a call does not take. So
// a call with a generous count first reads what fits, in place, and then sees whether more would
// come.
#pragma once

#include "checks/landing.h"
#include "checks/stand_in.h"
#include "checks/text.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

namespace secheap::checks {

template <class Reader> struct ReadStream {
  template <class Entry, class Function, class... Arguments>
  SECHEAP_INLINE static auto run(Facts facts, Function function, Arguments... arguments) {
    const uintptr_t words[] = {wordOf(arguments)...};
    if (SECHEAP_LIKELY(limitFits({Entry::kRow, Entry::kName, facts, words}, 0)))
      return function(arguments...);
    return Reader::template runInParts<Entry>(facts, function, arguments...);
  }
};

// fread. A _FORTIFY_SOURCE form has the size that the compiler knew after the buffer.
struct ItemReader {
  template <class Entry, class Function, class... Arguments>
  SECHEAP_COLD static size_t runInParts(Facts facts, Function function, Arguments... arguments) {
    constexpr abi::Count kCount = Entry::kRow.accesses[0].count;
    constexpr bool kIsFortified = kCount.argument == 2;
    const uintptr_t words[] = {wordOf(arguments)...};
    const Call call = {Entry::kRow, Entry::kName, facts, words};
    const uintptr_t target = call.addressOf(0);
    const size_t room = call.roomOf(0);
    if (countIsJudged(target) || (kIsFortified && call.countOf(0) > words[1])) {
      judge(call, 0, call.countOf(0));
      return function(arguments...);
    }
    const size_t total = words[kCount.argument] * words[kCount.times]; // It wraps in glibc too.
    if (total <= room)
      return function(arguments...);

    auto read = [&](uintptr_t into, size_t bytes) {
      uintptr_t bits[] = {bitsOf(arguments)...};
      bits[0] = into;
      bits[kCount.argument] = 1;
      bits[kCount.times] = bytes;
      return callWith<Arguments...>(function, bits);
    };
    size_t done = read(target, room);
    if (char next = 0; done == room && read(addressOf(&next), 1) == 1) {
      judge(call, 0, ++done);
      storeTo(target + room, next);
      done += read(target + done, total - done);
    }
    return done == total ? words[kCount.times] : done / words[kCount.argument];
  }
};
using ReadItems = ReadStream<ItemReader>;

// fgets and fgetws. The stream comes last, and a _FORTIFY_SOURCE form has a size after the buffer.
struct LineReader {
  // How many characters past the room a line is followed, for the report.
  static constexpr size_t kSlack = 128;

  // Whether a call that could store `most` characters stopped for that reason alone. A line may
  // hold null characters, but the first newline in the buffer is its own unless the input has
  // ended.
  template <class Char> static bool wasCutShort(const Char *line, size_t most, FILE *stream) {
    if (feof_unlocked(stream) || ferror_unlocked(stream))
      return lengthWithin(line, most) == most && line[most - 1] != '\n';
    return !findWithin(line, Char{'\n'}, most);
  }

  template <class Entry, class Function, class... Arguments>
  SECHEAP_COLD static auto runInParts(Facts facts, Function function, Arguments... arguments) {
    constexpr Access kLine = Entry::kRow.accesses[0];
    using Char = std::conditional_t<kLine.elementSize == 1, char, wchar_t>;
    using Result = decltype(function(arguments...));
    const uintptr_t words[] = {wordOf(arguments)...};
    const Call call = {Entry::kRow, Entry::kName, facts, words};
    Char *const line = pointerTo<Char>(call.addressOf(0));
    FILE *const stream = pointerTo<FILE>(words[sizeof...(arguments) - 1]);
    const size_t limit = call.countOf(0);
    const size_t fitting = call.roomOf(0) / sizeof(Char);
    if (limit <= fitting)
      return function(arguments...);

    size_t done = 0;
    auto read = [&](Char *into, size_t size) {
      uintptr_t bits[] = {bitsOf(arguments)...};
      bits[0] = addressOf(into);
      if constexpr (kLine.count.argument == 2)
        bits[1] -= min(bits[1], done);
      bits[kLine.count.argument] = size;
      return callWith<Arguments...>(function, bits);
    };
    if (fitting >= 2) {
      if (const Result result = read(line, fitting);
          !result || !wasCutShort(line, fitting - 1, stream))
        return result;
      done = fitting - 1;
    }

    Char aside[kSlack];
    const size_t size = min(kSlack, limit - done);
    const bool hadFailed = ferror_unlocked(stream);
    os::libc->memset(aside, kMark, sizeof aside);
    if (!read(aside, size)) {
      const bool fails = !hadFailed && ferror_unlocked(stream) && errno != EAGAIN;
      return static_cast<Result>(done == 0 || fails ? nullptr : line);
    }
    const size_t stored = writtenBytes(aside, sizeof aside) / sizeof(Char);
    judge(call, 0, (done + stored) * sizeof(Char));
    // The report let the call go on.
    os::libc->memcpy(line + done, aside, stored * sizeof(Char));
    done += stored - 1;
    if (stored == size && done + 1 < limit && aside[stored - 2] != '\n')
      read(line + done, limit - done);
    return static_cast<Result>(line);
  }
};
using ReadLine = ReadStream<LineReader>;

// gets has no limit to lower, so this reads for it.
bool readLineFor(const Call &call, char *line);

struct Gets {
  template <class Entry, class Function, class... Size>
  static char *run(Facts facts, Function function, char *line, Size... fortifiedSize) {
    const uintptr_t words[] = {wordOf(line)};
    const Call call = {Entry::kRow, Entry::kName, facts, words};
    const size_t room = call.roomOf(0);
    if (room == map::kUnbounded || ((fortifiedSize <= room) || ...))
      return function(line, fortifiedSize...);
    return readLineFor(call, line) ? line : nullptr;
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
