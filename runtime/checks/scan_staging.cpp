#include "checks/scan_staging.h"

#include "base/kept_errno.h"
#include "checks/marks.h"

#include <stdlib.h>

namespace secheap::checks {
namespace {

// A staged "%s" becomes " %n%mls%n" or " %n%262144s%n" at the most.
constexpr size_t kMostAddedLetters = 11;
constexpr size_t kMostArgumentsPerField = 3;

// glibc frees the text that it has allocated if it meets an invalid character, where a buffer would
// have kept the part before. So text that is converted goes to a marked buffer, if one of this size
// is enough: marking a larger one would take far longer than the call.
constexpr size_t kMostMarkedBytes = 256 * kKiB;

} // namespace

template <class Char> struct ScanStaging<Char>::Field {
  ScanConversion conversion;
  uintptr_t target;
  // How much input had been read on either side of the conversion. -1 if it did not get there.
  int before;
  int after;
  void *text;
  size_t capacity; // The marked bytes of `text`. 0 if glibc allocates it.
  alignas(long double) unsigned char scalar[sizeof(long double)];

  size_t storedBytes() const {
    const size_t size = conversion.elementBytes;
    // A conversion that fails to allocate its text still clears the pointer.
    if (conversion.kind == ScanConversion::Allocated)
      return writtenElements(scalar, size, size) * size;
    // Newer glibc fails a %c whose input ends early, and leaves what it has stored.
    if (after == -1)
      return writtenElements(text, capacity, size) * size;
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
    return withOneTerminator(convertedBytes(read));
  }

  size_t convertedBytes(size_t read) const {
    const size_t size = conversion.elementBytes;
    if (capacity != 0) {
      const size_t most = (read + 2) * mostBytesPerCharacter<Char>(conversion);
      return writtenElements(text, min(capacity, most), size) * size;
    }
    // glibc has cut the block to the text, so its size tells even past a null character.
    if (const size_t room = roomAt(addressOf(text), false); room != map::kUnbounded)
      return room;
    return size == 1 ? lengthWithin(static_cast<char *>(text), PTRDIFF_MAX) + 1
                     : (lengthWithin(static_cast<wchar_t *>(text), PTRDIFF_MAX / size) + 1) * size;
  }

  // Some builds of glibc end narrowed text with a second null character, which the standard leaves
  // no room for. That is no mistake of the program's.
  size_t withOneTerminator(size_t bytes) const {
    const bool isSpare = conversion.elementBytes == 1 && bytes >= 2 &&
                         bytes - 1 == roomOfTarget(target) &&
                         static_cast<char *>(text)[bytes - 2] == '\0';
    return bytes - isSpare;
  }

  void store(size_t bytes) const {
    const uintptr_t from = addressOf(conversion.isText() ? text : scalar);
    if (capacity == 0 || conversion.elementBytes <= sizeof(Char)) {
      os::libc->memcpy(pointerTo(target), pointerTo(from), bytes);
      return;
    }
    // %l[ steps over an element for each invalid byte.
    for (size_t at = 0; at < bytes; at += sizeof(wchar_t))
      if (writtenBytes(pointerTo(from + at), sizeof(wchar_t)) != 0)
        storeTo(target + at, loadFrom<wchar_t>(from + at));
  }
};

template <class Char>
ScanStaging<Char>::ScanStaging(const Call &scanned, const Char *original, ScanDialect dialect,
                               size_t inputLength)
    : call(scanned), inputLength(inputLength) {
  const KeptErrno kept;
  ScanConversion conversion;
  size_t count = 0;
  size_t understood = 0;
  for (ScanFormat<Char> survey(original, dialect); survey.next(conversion); count++)
    understood = conversion.end;
  // glibc stops at a conversion that it does not know. In case a later one knows more than this
  // parser, the rest of the format is given the arguments that it could want.
  size_t end = understood;
  size_t unknown = 0;
  for (; original[end]; end++) {
    unknown += original[end] == '%';
    if (unknown != 0 && original[end] == '$')
      return;
  }
  count += unknown;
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
  for (; unknown != 0; unknown--)
    arguments[argumentCount++] = pointerTo(targets.next());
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
  const size_t characters = mostCharacters(conversion, roomOfTarget(target));
  const size_t perCharacter = mostBytesPerCharacter<Char>(conversion);
  const size_t textBytes = saturatingMultiply(characters + 2, perCharacter);
  const bool isTerminated = conversion.isText() && conversion.kind != ScanConversion::Characters;
  if (isTerminated && (conversion.elementBytes == sizeof(Char) || textBytes > kMostMarkedBytes)) {
    emit(original, conversion.body, conversion.modifier);
    emit(conversion.elementBytes == 1 ? "m" : "ml");
    emit(original, conversion.letter, conversion.end);
    arguments[argumentCount++] = static_cast<void *>(&field.text);
  } else {
    void *standIn = field.scalar;
    size_t bytes = sizeof field.scalar;
    if (conversion.isText()) {
      bytes = textBytes;
      standIn = field.text = malloc(bytes);
      if (!standIn)
        return false;
      field.capacity = bytes;
    }
    os::libc->memset(standIn, kMark, bytes);
    emit(original, conversion.body, isTerminated ? conversion.digits : conversion.modifier);
    if (isTerminated)
      emitNumber(characters);
    emit(original, conversion.modifier, conversion.end);
    arguments[argumentCount++] = standIn;
  }
  emitCount(field.after);
  return true;
}

// How many characters a field is let take: all that it could, or else enough to show an overflow.
template <class Char>
size_t ScanStaging<Char>::mostCharacters(const ScanConversion &conversion, size_t room) const {
  const size_t input = saturatingAdd(inputLength, 1); // The call must still meet the input's end.
  if (conversion.kind == ScanConversion::Characters)
    return min<size_t>(max(conversion.width, 1U), input);
  const size_t slack = mayGoOn(call) ? 4096 : 64;
  // %l[ counts its width in bytes, of which one wide character may take several.
  const bool countsBytes =
      conversion.kind == ScanConversion::Set && conversion.elementBytes > sizeof(Char);
  const size_t enough = (room / conversion.elementBytes + slack) * (countsBytes ? MB_CUR_MAX : 1);
  return min(min(enough, input), conversion.width != 0 ? conversion.width : map::kUnbounded);
}

template <class Char> void ScanStaging<Char>::emitNumber(size_t number) {
  size_t scale = 1;
  while (number / scale >= 10)
    scale *= 10;
  for (; scale != 0; scale /= 10)
    rewritten[length++] = static_cast<Char>('0' + number / scale % 10);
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
    judgeBuffer(call, field.target, bytes, true);
    field.store(bytes);
  }
}

template class ScanStaging<char>;
template class ScanStaging<wchar_t>;

} // namespace secheap::checks
