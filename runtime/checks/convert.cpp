#include "checks/convert.h"

#include "base/kept_errno.h"

#include <limits.h>
#include <stdlib.h>
#include <wchar.h>

namespace secheap::checks {
namespace {

static_assert(sizeof(mbstate_t) == abi::kShiftStateBytes);
static_assert(MB_LEN_MAX <= kLongestCharacter);

constexpr size_t kInvalid = static_cast<size_t>(-1);
constexpr size_t kIncomplete = static_cast<size_t>(-2);

// In elements.
struct Reach {
  size_t written = 0;
  size_t read = 0; // One more than is readable, if the conversion runs on.
};

mbstate_t copyOf(const void *state) {
  return state ? loadFrom<mbstate_t>(addressOf(state)) : mbstate_t{};
}

Reach rehearse(const char *source, size_t readable, size_t limit, mbstate_t state) {
  Reach reach;
  for (wchar_t each = 1; each != 0 && reach.written < limit; reach.written++) {
    const size_t left = readable - reach.read;
    const size_t used = left == 0 ? kIncomplete
                                  : os::libc->mbrtowc(&each, source + reach.read,
                                                      min(left, kLongestCharacter), &state);
    if (used == kIncomplete)
      return {reach.written, readable + 1};
    if (used == kInvalid)
      break;
    reach.read += used;
  }
  return reach;
}

Reach rehearse(const wchar_t *source, size_t readable, size_t limit, mbstate_t state) {
  Reach reach;
  for (wchar_t each = 1; each != 0 && reach.written < limit;) {
    if (++reach.read > readable)
      break;
    char aside[kLongestCharacter];
    each = source[reach.read - 1];
    const size_t made = os::libc->wcrtomb(aside, each, &state);
    if (made == kInvalid || made > limit - reach.written)
      break;
    reach.written += made;
  }
  return reach;
}

} // namespace

template <class From> size_t judgeConversion(const Call &call, const Conversion<From> &conversion) {
  // Without a destination, the call only counts, and has no limit.
  const bool stores = call.addressOf(0) != 0;
  const size_t limit = stores ? call.countOf(0) : map::kUnbounded;
  const bool mayOverflow = stores && call.bytesOf(0, limit) > call.roomOf(0);
  const size_t fitting = conversion.sourceRoom / sizeof(From);
  const size_t mostRead =
      min(conversion.sourceLimit,
          saturatingMultiply(limit, sizeof(From) == 1 ? kLongestCharacter : size_t{1}));
  if (!mayOverflow && (conversion.sourceRoom == map::kUnbounded || mostRead <= fitting ||
                       endsWithin(conversion.source, fitting)))
    return 0;

  // A rehearsal is many times slower than the call, and short text needs none.
  if (mayOverflow) {
    const size_t mostCharacters =
        call.roomOf(0) / (sizeof(From) == 1 ? sizeof(wchar_t) : MB_CUR_MAX);
    const size_t looked = min(min(fitting, conversion.sourceLimit), mostCharacters);
    // A shift state may hold one more character.
    if (lengthWithin(conversion.source, looked) + 1 < looked)
      return 0;
  }

  const KeptErrno kept;
  const Reach reach =
      rehearse(conversion.source, min(min(fitting, conversion.sourceLimit), size_t{PTRDIFF_MAX}),
               limit, copyOf(conversion.state));
  if (mayOverflow && call.bytesOf(0, reach.written) > call.roomOf(0))
    judge(call, 0, call.bytesOf(0, reach.written));
  return min(reach.read, conversion.sourceLimit) > fitting ? reach.read * sizeof(From) : 0;
}

template size_t judgeConversion(const Call &, const Conversion<char> &);
template size_t judgeConversion(const Call &, const Conversion<wchar_t> &);

bool isIncomplete(const char *bytes, size_t count, const void *state) {
  // mbrtoc16 and mbrtoc8 keep pending output in a state, which mbrtowc would not understand.
  mbstate_t copy = copyOf(state);
  if (copy.__count < 0)
    return false;
  const KeptErrno kept;
  return count == 0 || os::libc->mbrtowc(nullptr, bytes, count, &copy) == kIncomplete;
}

} // namespace secheap::checks
