// Runs a scanf call with stand-ins for its targets, since what a stream gave cannot be read twice.
// Each field is then judged by its real size, and copied to where the program wanted it.
#pragma once

#include "checks/format_call.h"
#include "checks/scan_format.h"

namespace secheap::checks {

// The variable arguments of a scanf call, which are all pointers.
class ScanTargets {
public:
  explicit ScanTargets(const Call &scanned) : call(scanned), list(scanned) {}

  uintptr_t next() {
    taken++;
    return list.next<uintptr_t>();
  }

  uintptr_t at(uint32_t position) {
    if (position == taken + 1)
      return next();
    ListCopy again(call);
    while (--position)
      again.next<uintptr_t>();
    return again.next<uintptr_t>();
  }

private:
  const Call &call;
  ListCopy list;
  uint32_t taken = 0;
};

// The text that sscanf reads. glibc measures it too, so doing that once keeps pace with the call.
template <class Char> class ScanInput {
public:
  // Null for a stream.
  explicit ScanInput(const Char *text) : unmeasured(text) {}

  size_t length() {
    if (unmeasured)
      measured = lengthWithin(unmeasured, PTRDIFF_MAX / sizeof(Char));
    unmeasured = nullptr;
    return measured;
  }

private:
  const Char *unmeasured;
  size_t measured = map::kUnbounded;
};

// glibc has its own answer to a null target.
SECHEAP_INLINE size_t roomOfTarget(uintptr_t target) {
  return target ? roomAt(target, true) : map::kUnbounded;
}

template <class Char> size_t mostBytesPerCharacter(const ScanConversion &conversion) {
  return conversion.elementBytes < sizeof(Char) ? kLongestCharacter : conversion.elementBytes;
}

template <class Char> class ScanStaging {
public:
  ScanStaging(const Call &scanned, const Char *original, ScanDialect dialect, size_t inputLength);
  ScanStaging(const ScanStaging &) = delete;
  ScanStaging &operator=(const ScanStaging &) = delete;
  ~ScanStaging();

  // False if memory ran out, or the format cannot be followed.
  bool ready() const { return complete; }
  const Char *format() const { return rewritten; }
  VaList list();
  void deliver();

private:
  struct Field;

  bool stage(const Char *original, const ScanConversion &conversion, uintptr_t target);
  size_t mostCharacters(const ScanConversion &conversion, size_t room) const;
  void emitNumber(size_t number);
  void emit(const char *text);
  void emit(const Char *original, size_t from, size_t to);
  void emitCount(int &count);

  const Call &call;
  size_t inputLength;
  Field *fields = nullptr; // Its allocation holds the arguments and the format too.
  size_t fieldCount = 0;
  void **arguments = nullptr;
  size_t argumentCount = 0;
  Char *rewritten = nullptr;
  size_t length = 0;
  bool complete = false;
  va_list made;
};

} // namespace secheap::checks
