#include "checks/scan_staging.h"

#include <errno.h>
#include <stdlib.h>

namespace secheap::checks {
namespace {

// A staged "%s" becomes " %n%mls%n" at the most.
constexpr size_t kMostAddedLetters = 7;
constexpr size_t kMostArgumentsPerField = 3;

// No byte of UTF-8, and no part of a pointer or a wide character that is all of it.
constexpr unsigned char kUnwritten = 0xff;

class KeptErrno {
public:
  KeptErrno() = default;
  KeptErrno(const KeptErrno &) = delete;
  KeptErrno &operator=(const KeptErrno &) = delete;
  ~KeptErrno() { errno = saved; }

private:
  int saved = errno;
};

// The elements up to the last that has been stored to.
size_t writtenElements(const void *start, size_t bytes, size_t elementBytes) {
  while (bytes != 0 && static_cast<const unsigned char *>(start)[bytes - 1] == kUnwritten)
    bytes--;
  return (bytes + elementBytes - 1) / elementBytes;
}

} // namespace

template <class Char> struct ScanStaging<Char>::Field {
  ScanConversion conversion;
  uintptr_t target;
  // How much input had been read on either side of the conversion. -1 if it did not get there.
  int before;
  int after;
  void *text;
  size_t capacity; // In bytes, for %c. glibc allocates the other texts.
  alignas(long double) unsigned char scalar[sizeof(long double)];

  size_t storedBytes() const {
    const size_t size = conversion.elementBytes;
    // A conversion that fails to allocate its text still clears the pointer.
    if (conversion.kind == ScanConversion::Allocated)
      return writtenElements(scalar, size, size) * size;
    // Newer glibc fails a %c whose input ends early, and leaves what it has stored.
    if (after == -1)
      return conversion.kind == ScanConversion::Characters
                 ? writtenElements(text, capacity, size) * size
                 : 0;
    if (conversion.kind == ScanConversion::Scalar)
      return size;
    // The counts are exact, null characters included, unless the text has been converted.
    const size_t read = static_cast<unsigned>(after) - static_cast<unsigned>(before);
    if (conversion.kind == ScanConversion::Characters)
      return max(writtenElements(text, capacity, size), size > sizeof(Char) ? 0 : read) * size;
    if (!text)
      return 0;
    if (size == sizeof(Char))
      return (read + 1) * size;
    return size == 1 ? lengthWithin(static_cast<char *>(text), PTRDIFF_MAX) + 1
                     : (lengthWithin(static_cast<wchar_t *>(text), PTRDIFF_MAX) + 1) * size;
  }
};

template <class Char>
ScanStaging<Char>::ScanStaging(const Call &scanned, const Char *original, ScanDialect dialect)
    : call(scanned) {
  const KeptErrno kept;
  ScanConversion conversion;
  size_t count = 0;
  for (ScanFormat<Char> survey(original, dialect); survey.next(conversion);)
    count++;
  const size_t end = lengthWithin(original, PTRDIFF_MAX);
  fields = static_cast<Field *>(
      malloc(count * (sizeof(Field) + kMostArgumentsPerField * sizeof(void *)) +
             (end + 1 + count * kMostAddedLetters) * sizeof(Char)));
  if (!fields)
    return;
  arguments = reinterpret_cast<void **>(fields + count);
  rewritten = reinterpret_cast<Char *>(arguments + count * kMostArgumentsPerField);

  ScanTargets targets(call);
  size_t copied = 0;
  for (ScanFormat<Char> parsed(original, dialect); parsed.next(conversion);) {
    if (conversion.kind == ScanConversion::Discarded)
      continue;
    emit(original, copied, conversion.start);
    copied = conversion.end;
    if (!stage(original, conversion, targets.at(conversion.argument)))
      return;
  }
  emit(original, copied, end + 1);
  complete = true;
}

template <class Char> ScanStaging<Char>::~ScanStaging() {
  const KeptErrno kept;
  for (size_t index = 0; index < fieldCount; index++)
    free(fields[index].text);
  free(fields);
}

// Targets that surely fit are staged too, so that stores to one block keep their order. Positions
// are dropped: the new list has the arguments as the format uses them.
template <class Char>
bool ScanStaging<Char>::stage(const Char *original, const ScanConversion &conversion,
                              uintptr_t target) {
  if (roomOfTarget(target) == map::kUnbounded) {
    emit("%");
    emit(original, conversion.body, conversion.end);
    arguments[argumentCount++] = pointerTo(target);
    return true;
  }

  Field &field = fields[fieldCount++];
  field = {conversion, target, -1, -1, nullptr, 0, {}};
  // The space that %s skips is no part of the field.
  if (conversion.kind == ScanConversion::Word)
    emit(" ");
  if (conversion.isText())
    emitCount(field.before);
  emit("%");
  if (conversion.kind == ScanConversion::Word || conversion.kind == ScanConversion::Set) {
    emit(original, conversion.body, conversion.modifier);
    emit(conversion.elementBytes == 1 ? "m" : "ml");
    emit(original, conversion.letter, conversion.end);
    arguments[argumentCount++] = static_cast<void *>(&field.text);
  } else {
    void *standIn = field.scalar;
    size_t bytes = sizeof field.scalar;
    if (conversion.kind == ScanConversion::Characters) {
      bytes = field.capacity = max(conversion.width, 1U) * mostBytesPerCharacter<Char>(conversion);
      standIn = field.text = malloc(bytes);
      if (!standIn)
        return false;
    }
    os::libc->memset(standIn, kUnwritten, bytes);
    emit(original, conversion.body, conversion.end);
    arguments[argumentCount++] = standIn;
  }
  emitCount(field.after);
  return true;
}

template <class Char> void ScanStaging<Char>::emit(const char *text) {
  for (; *text; text++)
    rewritten[length++] = static_cast<unsigned char>(*text);
}

template <class Char> void ScanStaging<Char>::emit(const Char *original, size_t from, size_t to) {
  while (from < to)
    rewritten[length++] = original[from++];
}

template <class Char> void ScanStaging<Char>::emitCount(int &count) {
  emit("%n");
  arguments[argumentCount++] = &count;
}

// A list whose registers are used up takes its arguments from memory, one word each.
template <class Char> VaList ScanStaging<Char>::list() {
#if defined(__x86_64__)
  const struct {
    uint32_t integerOffset, floatOffset;
    void **memory;
    void *registers;
  } layout = {48, 176, arguments, nullptr};
#else
  const struct {
    void **memory;
    void *integerTop, *floatTop;
    int32_t integerOffset, floatOffset;
  } layout = {arguments, nullptr, nullptr, 0, 0};
#endif
  static_assert(sizeof layout == sizeof made);
  __builtin_memcpy(static_cast<void *>(&made), &layout, sizeof layout);
  return reinterpret_cast<VaList>(&made);
}

template <class Char> void ScanStaging<Char>::deliver() {
  const KeptErrno kept;
  for (size_t index = 0; index < fieldCount; index++) {
    const Field &field = fields[index];
    const size_t bytes = field.storedBytes();
    if (bytes == 0)
      continue;
    if (bytes > roomAt(field.target, true))
      judgeAt(call, field.target, bytes, true);
    os::libc->memcpy(pointerTo(field.target), field.conversion.isText() ? field.text : field.scalar,
                     bytes);
  }
}

template class ScanStaging<char>;
template class ScanStaging<wchar_t>;

} // namespace secheap::checks
