// A buffer that libc fills in place of the program's, when a call's limit is larger than the room
// but its data may well fit. What libc wrote is judged, and only then copied to the program.
#pragma once

#include "checks/declared.h"
#include "checks/marks.h"
#include "checks/scratch.h"

#include <utility>

namespace secheap::checks {

class StandIn {
public:
  // Holds `bytes` bytes. It is not made if that is 0, or if there is no memory.
  StandIn(const Call &call, size_t access, size_t bytes);
  StandIn(const StandIn &) = delete;
  StandIn &operator=(const StandIn &) = delete;

  // The size for an access with a limit: 0 if the limit fits, and at most `slack` past the room.
  static size_t sizeFor(const Call &call, size_t access, size_t slack);

  explicit operator bool() const { return start != nullptr; }
  char *data() const { return start; }
  size_t size() const { return bytes; }

  // Puts it in the place of the access's buffer, and its size in the place of the limit.
  void substitute(uintptr_t *bits) const;

  // Lets written() tell how far libc wrote. That is exact for data that ends in a terminator.
  void mark() const;
  size_t written() const;

  // Judges a write of the first `count` bytes, and makes it.
  void deliver(size_t count) const;

  // A result that points to the stand-in must point to the program's buffer.
  template <class Result> Result translate(Result result) const {
    if constexpr (std::is_pointer_v<Result>)
      if (start && result == start)
        return pointerTo<char>(call.addressOf(access));
    return result;
  }

private:
  const Call &call;
  size_t access;
  size_t bytes;
  Buffer<char> buffer;
  char *start;
};

// Whether the limit of an access is sure to fit.
SECHEAP_INLINE bool limitFits(const Call &call, size_t access) {
  return call.bytesOf(access, call.countOf(access)) <= call.quickRoomOf(access);
}

// An argument as a word from which callWith() gets it back unchanged.
template <class T> SECHEAP_INLINE uintptr_t bitsOf(T argument) { return (uintptr_t)argument; }

template <class... Arguments, class Function, size_t... kIndex>
SECHEAP_INLINE auto callWith(Function function, const uintptr_t *bits,
                             std::index_sequence<kIndex...>) {
  return function((Arguments)bits[kIndex]...); // NOLINT(performance-no-int-to-ptr)
}

template <class... Arguments, class Function>
SECHEAP_INLINE auto callWith(Function function, const uintptr_t *bits) {
  return callWith<Arguments...>(function, bits, std::index_sequence_for<Arguments...>());
}

} // namespace secheap::checks
