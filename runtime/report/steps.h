// The frames of an error, as the steps of a place. Nothing here depends on a symbolizer.
#pragma once

#include "os/code.h"
#include "report/error.h"
#include "report/place.h"
#include "report/seen.h"
#include "report/stack.h"

namespace secheap::report {

// Unless it says otherwise, a function is for the thread that has the turn.
class Steps {
public:
  // `remembered` spares reading a module's symbols twice for one call.
  Steps(const Error &error, const Stack &frames, Seen *remembered = nullptr);

  void writePlace(TextBuffer &out);
  bool isAt(Text place) const;
  uintptr_t lastPc(); // Of the place's outermost frame, or 0.

  // Tells this place from the others of this process. Without the turn it opens no file, and
  // returns false if it would have to.
  bool hashPlace(uint64_t &hash);

  // For choosePlace().
  size_t count() const { return stack.count + isSiteExtra; }
  Text moduleAt(size_t index) const;
  Naming namingAt(size_t index);

private:
  class Spelled;

  bool isSite(size_t index) const { return index == 0 && site; }
  uintptr_t addressAt(size_t index) const;
  bool matches(const Step &wanted, size_t index) const;

  const Stack &stack;
  Seen *namings;
  const abi::Site *site;    // If not null, it is the first step.
  bool isSiteExtra = false; // It stands before the first frame, and not for it.
  bool lacksNaming = false;
};

} // namespace secheap::report
