#include "os/libc.h"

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
    ;

struct NameIndex {
  static constexpr size_t kBuckets = 2 * ceilPowerOfTwo(kLibcFunctions);

  uint32_t hashes[kLibcFunctions] = {};
  uint16_t offsets[kLibcFunctions] = {};
  uint16_t buckets[kBuckets] = {}; // Open addressing. Each holds an index plus 1, or 0.

  constexpr NameIndex() {
    size_t offset = 0;
    for (size_t index = 0; index < kLibcFunctions; index++) {
      offset += kNames[offset] == kOldMark;
      offsets[index] = offset;
      hashes[index] = SymbolName(kNames + offset).hash;
      offset += Text(kNames + offset).size + 1;
      size_t bucket = hashes[index] % kBuckets;
      while (buckets[bucket] != 0)
        bucket = (bucket + 1) % kBuckets;
      buckets[bucket] = index + 1;
    }
  }
};
static_assert(sizeof kNames <= UINT16_MAX);
constexpr NameIndex kIndex;

} // namespace

#define SECHEAP_LINK_SERVICE(name, ...) secheap_service_##name,
SECHEAP_SEALED Sealed<Libc> libc = {{{}, {SECHEAP_SERVICES(SECHEAP_LINK_SERVICE)}, {}, 0}};

SymbolName libcNameAt(size_t index) {
  return {kNames + kIndex.offsets[index], kIndex.hashes[index]};
}

bool isOldVersionAt(size_t index) {
  return index != 0 && kNames[kIndex.offsets[index] - 1] == kOldMark;
}

size_t indexOfLibcFunction(SymbolName name, uintptr_t address) {
  for (size_t bucket = name.hash; kIndex.buckets[bucket % NameIndex::kBuckets] != 0; bucket++) {
    const size_t index = kIndex.buckets[bucket % NameIndex::kBuckets] - 1;
    if (kIndex.hashes[index] == name.hash && (address == 0 || libcFunctionAt(index) == address) &&
        Text(libcNameAt(index).text) == name.text)
      return index;
  }
  return kLibcFunctions;
}

void *originalIn(const Module &module, SymbolName name) {
  const size_t index = isLibc(module) ? indexOfLibcFunction(name, 0) : kLibcFunctions;
  return index == kLibcFunctions ? module.addressOf(name) : pointerTo(libcFunctionAt(index));
}

} // namespace secheap::os
