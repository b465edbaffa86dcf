// The pieces of JSON that reports are made of.
#pragma once

#include "base/text.h"

#include <time.h>

namespace secheap::report {

inline constexpr unsigned kJsonFormat = 1;

// Opens a line's object with the members that every line has.
TextBuffer &openJsonLine(TextBuffer &out);

// Starts a member that is not its object's first.
TextBuffer &jsonKey(TextBuffer &out, Text key);

// Adds at most six bytes for each of `text`. Bytes that are not UTF-8 become U+FFFD.
TextBuffer &jsonString(TextBuffer &out, Text text);

// As RFC 3339 has it, in UTC. libc's functions for that take a lock and read the time zone.
TextBuffer &jsonTime(TextBuffer &out, const timespec &time);

// As a string, since many readers keep only 53 bits of a number.
TextBuffer &jsonAddress(TextBuffer &out, uintptr_t address);

} // namespace secheap::report
