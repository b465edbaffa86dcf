#include "os/libc.h"

#include "os/glibc_version.h"
#include "os/libc_names.h"

#define SECHEAP_DECLARE_SERVICE(name, result, parameters)                                          \
  extern "C" result secheap_service_##name parameters asm(#name);
SECHEAP_SERVICES(SECHEAP_DECLARE_SERVICE)

namespace secheap::os {
namespace {

// Each name is terminated, and an old version's has this mark before it.
constexpr char kOldMark = '@';
constexpr char kNames[] =
#define SECHEAP_FUNCTION(member, name, ...) name "\0"
#define SECHEAP_OLD_VERSION(member, name, ...) "@" name "\0"
#define SECHEAP_HEAP_FUNCTION(name, replacement) #name "\0"
#include "os/libc_functions.def"
    "\0\0\0\0\0\0\0"; // Names are read a word at a time.
static_assert(sizeof kNames <= UINT16_MAX);

constexpr NameIndex makeNameIndex() {
  NameIndex made = {};
  size_t offset = 0;
  for (size_t index = 0; index < kLibcFunctions; index++) {
    const bool isOld = kNames[offset] == kOldMark;
    offset += isOld;
    const size_t size = Text(kNames + offset).size + 1;
    const uint32_t hash = SymbolName(kNames + offset).hash;
    made.rows[index] = {hash, static_cast<uint16_t>(offset), static_cast<uint8_t>(size), isOld};
    offset += size;
    size_t bucket = hash % NameIndex::kBuckets;
    while (made.buckets[bucket] != 0)
      bucket = (bucket + 1) % NameIndex::kBuckets;
    made.buckets[bucket] = index + 1;
  }
  return made;
}

} // namespace

constexpr NameIndex nameIndex = makeNameIndex();

#define SECHEAP_LINK_SERVICE(name, ...) secheap_service_##name,
SECHEAP_SEALED Sealed<Libc> libc = {{{}, {SECHEAP_SERVICES(SECHEAP_LINK_SERVICE)}}};

void Libc::readVersion() { minorVersion = minorVersionIn(services.gnu_get_libc_version()); }

const char *describeError(int number) {
  if (libc->services.strerrordesc_np)
    return libc->services.strerrordesc_np(number);
  const bool isListed = libc->errorTextCount && number >= 0 && number < *libc->errorTextCount;
  return isListed ? libc->errorTexts[number] : nullptr;
}

SymbolName libcNameAt(size_t index) {
  return {kNames + nameIndex.rows[index].offset, nameIndex.rows[index].hash};
}

LibcSymbols::LibcSymbols(const Module &libcModule)
    : module(libcModule), namesEnd(module.tagAddress(DT_STRTAB) + module.tag(DT_STRSZ)) {
  for (size_t index = 0; index < kLibcFunctions; index++) {
    const Module::Span span = module.spanOf(nameIndex.rows[index].hash);
    SECHEAP_ASSERT(span.end <= UINT16_MAX);
    spans[index] = {static_cast<uint16_t>(span.first), static_cast<uint16_t>(span.end)};
    __builtin_prefetch(&module.symbol(span.first));
  }
  for (const auto &span : spans)
    __builtin_prefetch(module.nameOf(module.symbol(span.first)));
  for (size_t index = 0; index < kLibcFunctions; index++)
    while (spans[index].first < spans[index].end && !isNamed(spans[index].first, index))
      spans[index].first++;
}

bool LibcSymbols::isNamed(size_t symbol, size_t index) const {
  constexpr size_t kWord = sizeof(uint64_t);
  if (module.symbol(symbol).st_shndx == SHN_UNDEF)
    return false;
  const char *name = module.nameOf(module.symbol(symbol));
  const char *own = libcNameAt(index).text;
  const size_t size = nameIndex.rows[index].size;
  if (addressOf(name) + size + kWord > namesEnd)
    return Text(own) == name;
  auto differenceAt = [&](size_t at) {
    return loadFrom<uint64_t>(addressOf(own) + at) ^ loadFrom<uint64_t>(addressOf(name) + at);
  };
  uint64_t difference = 0;
  size_t at = 0;
  for (; at + kWord < size; at += kWord)
    difference |= differenceAt(at);
  // The shift drops the bytes after the terminator, which are the high ones.
  static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__);
  return (difference | differenceAt(at) << 8 * (at + kWord - size)) == 0;
}

size_t indexOfLibcFunction(SymbolName name, uintptr_t address) {
  // Indices went into the buckets in order, so the first that is found is the lowest.
  for (size_t bucket = name.hash; nameIndex.buckets[bucket %= NameIndex::kBuckets] != 0; bucket++)
    if (const size_t index = nameIndex.buckets[bucket] - 1;
        nameIndex.rows[index].hash == name.hash &&
        (address == 0 || libcFunctionAt(index) == address) &&
        Text(libcNameAt(index).text) == name.text)
      return index;
  return kLibcFunctions;
}

void *originalIn(const Module &module, SymbolName name) {
  return isLibc(module) ? originalInGlibc(module, name) : module.addressOf(name);
}

void *originalInGlibc(const Module &module, SymbolName name) {
  const size_t index = indexOfLibcFunction(name, 0);
  return index == kLibcFunctions ? module.addressOf(name) : pointerTo(libcFunctionAt(index));
}

} // namespace secheap::os
