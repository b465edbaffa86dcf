// What the records of stack and global objects may be held against an access.
#pragma once

#include "map/objects.h"
#include "report/error.h"
#include "report/unwind/walk.h"

namespace secheap::checks {

// The object at an address, if an access of that many bytes would leave it, or if it has returned.
// Otherwise none. A record that this cannot prove is taken back, so the answer may be relied on.
// The access is made by the first frame that is not the runtime's, after `helpers` more.
map::Object objectLeftBy(uintptr_t address, size_t bytes, bool writes, unsigned helpers = 0);

// For an address that is marked as returned: a later frame has usually taken its place.
void forgetIfInUse(uintptr_t address, const report::unwind::Registers &caller, unsigned helpers);

// The bytes from the address to its end.
inline size_t roomIn(const map::Object &object, uintptr_t address) {
  return object.isBefore ? 0 : object.end - min(address, object.end);
}

// Puts a kind and words into the error of an access that is held to an object or a member.
void describeLeaving(report::Error &error, abi::BoundKind kind, Range bounds, TextBuffer &words);

// The same for what objectLeftBy() has found at `inside`.
void describeLeaving(report::Error &error, const map::Object &object, uintptr_t inside,
                     TextBuffer &words);

} // namespace secheap::checks
