// A mistake that the runtime has found, and what becomes of it.
#pragma once

#include "base/text.h"
#include "map/lookup.h"
#include "report/kind.h"
#include "secheap/abi.h"

namespace secheap::report {

// The function that the program called.
struct Caller {
  const char *function;
  const abi::Site *site = nullptr; // Null unless the call is instrumented.
};

struct Error {
  Kind kind;
  Caller caller;
  Access access;
  uintptr_t address;
  size_t size;
  map::Place place; // Of `address`.
  size_t bound;     // Bytes from `address` to the end of an object outside the heap.
  Text detail;      // If not empty, says what is wrong in place of the usual words.
  Excess excess;    // Only where the other members do not tell it.

  // GCC for AArch64 would clear an aggregate by a call to memset, which the runtime interposes.
  Error(Kind what, Caller who, Access how, uintptr_t where, size_t bytes = 0, map::Place found = {},
        size_t limit = 0, Text words = {})
      : kind(what), caller(who), access(how), address(where), size(bytes), place(found),
        bound(limit), detail(words) {}
};

// Reports the error and ends the program. Returns, with errno as it was, if the program is to go
// on: under on_error=log, when the error is suppressed, or when this thread is writing a report.
void raise(const Error &error);

// The same, for an error that happened somewhere other than in the runtime's caller.
struct Stack;
void raiseAt(const Error &error, const Stack &stack);

// Whether a suppression lets the error pass. Reports nothing.
bool excuse(const Error &error, const Stack &stack);

// The callers of an access that the processor stopped.
inline constexpr char kFaultingLoad[] = "load";
inline constexpr char kFaultingStore[] = "store";
inline bool isFault(const Error &error) {
  return error.caller.function == &kFaultingLoad[0] || error.caller.function == &kFaultingStore[0];
}

// One line about SecHeap itself, such as a bad option.
void warn(Text message);

// A warning, and then the end of the program.
[[noreturn]] void abortWith(Text message);

// One line of output that the user asked for.
void print(Text line);

// The same under log_format=json: one line, with a member whose value is JSON already.
void printMember(Text key, Text value);

} // namespace secheap::report
