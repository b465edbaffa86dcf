#include "checks/print_into.h"

#include "checks/marks.h"
#include "checks/scratch.h"

#include <errno.h>

namespace secheap::checks {
namespace {

// How many elements past the room output is kept, so that it need not be made again after a report.
constexpr size_t kSlack = 1024;

// One call of any form. A _FORTIFY_SOURCE form has its flag and a size before the format.
template <class Char> class Printer {
public:
  explicit Printer(const Call &call) : call(call) {
    const size_t formatAt = static_cast<uint8_t>(call.row.accesses[1].pointer);
    if (formatAt >= 3) {
      flag = static_cast<int>(call.arguments[formatAt - 2]);
      knownSize = call.arguments[formatAt - 1];
    }
  }

  int print(Char *into, size_t size) const {
    const Char *format = pointerTo<Char>(call.addressOf(1));
    ListCopy list(call);
    errno = savedErrno;
    if constexpr (sizeof(Char) == 1)
      return os::libc->__vsnprintf_chk(into, size, flag, size, format, list.get());
    else
      return os::libc->__vswprintf_chk(into, size, flag, size, format, list.get());
  }

  // Leaves the call to the program's own arguments.
  bool giveUp() const {
    errno = savedErrno;
    return false;
  }

  size_t knownSize = map::kUnbounded;

private:
  const Call &call;
  int flag = 0;
  int savedErrno = errno; // For %m.
};

} // namespace

bool printWithin(const Call &call, PrintEffects effects, bool isLibcs, int &result) {
  const Printer<char> printer(call);
  char *const buffer = pointerTo<char>(call.addressOf(0));
  const size_t limit = call.countOf(0);
  const bool hasLimit = call.row.accesses[0].count.exists();
  const size_t room = call.roomOf(0);

  // vsnprintf clears the buffer first, and programs rely on sprintf(text, "%s and more", text),
  // which glibc keeps working. Only the plain sprintf does that.
  const bool readsTarget = effects.readsTarget || call.addressOf(1) == call.addressOf(0);
  const bool rereads = readsTarget && !hasLimit && printer.knownSize == map::kUnbounded;
  const size_t asideSize = min(limit, room + (effects.acts ? kSlack : 0));
  const bool wantsAside = isLibcs && (rereads || effects.acts);
  const Buffer<char> aside(wantsAside ? asideSize : 0);
  const bool isAside = wantsAside && aside.data();
  const size_t size = min(isAside ? asideSize : isLibcs ? room : 0, printer.knownSize);
  result = printer.print(isAside ? aside.data() : buffer, size);

  // A call that fails part way has stored an unknown amount, which only the text can tell.
  const size_t made = result >= 0            ? static_cast<size_t>(result) + 1
                      : isAside && size != 0 ? lengthWithin(aside.data(), size - 1) + 1
                                             : 0;
  const size_t stored = min(made, limit);
  if (stored > room)
    judge(call, 0, stored);
  if (!isLibcs || stored > size || (hasLimit && limit > printer.knownSize))
    return printer.giveUp();
  if (isAside)
    os::libc->memcpy(buffer, aside.data(), stored);
  return true;
}

bool printWideWithin(const Call &call, PrintEffects effects, bool isLibcs, int &result) {
  const Printer<wchar_t> printer(call);
  wchar_t *const buffer = pointerTo<wchar_t>(call.addressOf(0));
  const size_t limit = call.countOf(0);
  const size_t fitting = fittingOf<wchar_t>(call, 0);
  const bool finishes = isLibcs && limit <= printer.knownSize;
  if (finishes && !effects.acts) {
    result = printer.print(buffer, fitting);
    if (result >= 0)
      return true;
  }

  // vswprintf fails alike for want of room and for a bad character, so only a buffer can tell. Some
  // versions of glibc leave output that they cut short unterminated, which the marks cover.
  const size_t size = min(limit, fitting + kSlack);
  const Buffer<wchar_t> aside(size);
  if (!aside.data()) {
    result = printer.print(buffer, fitting);
    return finishes || printer.giveUp();
  }
  const size_t unmarked = fitting - min<size_t>(fitting, 1);
  const size_t markedBytes = (size - unmarked) * sizeof(wchar_t);
  os::libc->memset(aside.data() + unmarked, kMark, markedBytes);
  result = printer.print(aside.data(), size);
  const size_t marked = writtenElements(aside.data() + unmarked, markedBytes, sizeof(wchar_t));
  const size_t stored = result >= 0   ? static_cast<size_t>(result) + 1
                        : marked != 0 ? unmarked + marked
                                      : min(lengthWithin(aside.data(), unmarked) + 1, unmarked);
  if (stored > fitting)
    judge(call, 0, call.bytesOf(0, stored));
  if (!finishes || (result < 0 && stored + 1 >= size && size < limit))
    return printer.giveUp();
  os::libc->memcpy(buffer, aside.data(), stored * sizeof(wchar_t));
  return true;
}

} // namespace secheap::checks
