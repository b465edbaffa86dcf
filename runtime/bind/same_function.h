// Whether the linker or the loader has bound two names to one function.
#pragma once

namespace secheap::bind {

template <class One, class Other> bool isSameFunction(One *one, Other *other) {
  // Or the compiler would assume that two names are two functions.
  asm("" : "+r"(one), "+r"(other));
  return one == other;
}

} // namespace secheap::bind
