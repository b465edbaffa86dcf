// What the rules of the printf and scanf families share.
#pragma once

#include "checks/text.h"

#include <stdarg.h>

namespace secheap::checks {

// The format is each row's last access, and the list is the argument after it.
SECHEAP_INLINE size_t formatAccess(const Call &call) { return call.row.accessCount - 1; }

template <class Row> constexpr bool hasWideFormat(const Row &row) {
  return row.accesses[row.accessCount - 1].elementSize != 1;
}

SECHEAP_INLINE VaList listOf(const Call &call) {
  const size_t index = static_cast<uint8_t>(call.row.accesses[formatAccess(call)].pointer) + 1;
  return reinterpret_cast<VaList>(call.arguments[index]);
}

// The call's variable arguments from their start. The caller's own list is left as it is.
class ListCopy {
public:
  explicit ListCopy(VaList original) { va_copy(list, *reinterpret_cast<va_list *>(original)); }
  explicit ListCopy(const Call &call) : ListCopy(listOf(call)) {}
  ListCopy(const ListCopy &) = delete;
  ListCopy &operator=(const ListCopy &) = delete;
  ~ListCopy() { va_end(list); }

  template <class T> T next() { return va_arg(list, T); }
  VaList get() { return reinterpret_cast<VaList>(&list); }

private:
  va_list list;
};

// Judges the string of an access. False if it is not safe to read.
template <class Char> SECHEAP_INLINE bool judgeText(const Call &call, size_t access) {
  const Char *text = pointerTo<Char>(call.addressOf(access));
  if (!text)
    return false;
  const size_t room = call.roomOf(access);
  const size_t fitting = room / sizeof(Char);
  if (room == map::kUnbounded || endsWithin(text, fitting))
    return true;
  judge(call, access, (fitting + 1) * sizeof(Char));
  return false;
}

} // namespace secheap::checks
