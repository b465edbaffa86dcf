// The rules of the instructions that were met lately. It takes no lock: an entry that two writers
// have torn fails its checksum.
#pragma once

#include "base/atomic.h"
#include "report/unwind/rule.h"

namespace secheap::report::unwind {

inline constexpr uint64_t kMixer = 0x9e3779b97f4a7c15;

struct alignas(32) CacheEntry {
  Atomic<uint64_t> checksum;
  Atomic<uint64_t> words[2];
  Atomic<size_t> indexHint; // Where the module's index had the FDE.

  static uint64_t checksumOf(uint64_t key, const uint64_t (&rule)[2]) {
    return key ^ rule[0] * kMixer ^ rule[1] * (kMixer >> 1 | 1);
  }

  SECHEAP_INLINE bool read(uint64_t key, Rule &rule) const {
    const uint64_t copy[] = {words[0].load(), words[1].load()};
    static_assert(sizeof copy == sizeof rule);
    __builtin_memcpy(&rule, copy, sizeof rule);
    return checksum.load() == checksumOf(key, copy);
  }

  void write(uint64_t key, const Rule &rule) {
    uint64_t copy[2];
    __builtin_memcpy(copy, &rule, sizeof rule);
    words[0].store(copy[0]);
    words[1].store(copy[1]);
    checksum.store(checksumOf(key, copy));
  }
};

inline constexpr unsigned kCacheBits = 12;
extern SECHEAP_HIDDEN CacheEntry cache[1 << kCacheBits];

// Whether one FDE covers both. Only the first need be an instruction.
bool shareFunction(uintptr_t pc, uintptr_t other);

Rule findRule(uintptr_t pc, CacheEntry &entry);

SECHEAP_INLINE Rule ruleAt(uintptr_t pc) {
  CacheEntry &entry = cache[pc * kMixer >> (64 - kCacheBits)];
  Rule rule;
  return SECHEAP_LIKELY(entry.read(pc, rule)) ? rule : findRule(pc, entry);
}

} // namespace secheap::report::unwind
