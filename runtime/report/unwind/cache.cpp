#include "report/unwind/cache.h"

#include "os/code.h"
#include "os/elf_file.h"
#include "os/stack_range.h"
#include "report/unwind/reader.h"

namespace secheap::report::unwind {
namespace {

// .eh_frame_hdr, in the one encoding that linkers write.
struct Index {
  static constexpr uint32_t kUsualFormat = 0x3b031b01;
  struct Row {
    int32_t start, entry;
  };

  uint32_t format;
  int32_t section;
  uint32_t count;

  const Row &row(size_t at) const { return reinterpret_cast<const Row *>(this + 1)[at]; }
  uintptr_t startOf(size_t at) const { return addressOf(this) + row(at).start; }

  // The only FDE that can cover `pc`, or 0.
  uintptr_t find(uintptr_t pc, size_t &at) const {
    if (format != kUsualFormat || count == 0)
      return 0;
    if (at >= count - 1 || pc < startOf(at) || pc >= startOf(at + 1)) {
      at = 0;
      for (size_t end = count; end - at > 1;) {
        const size_t middle = (at + end) / 2;
        (startOf(middle) <= pc ? at : end) = middle;
      }
    }
    return addressOf(this) + row(at).entry;
  }
};

Atomic<uintptr_t> programFramesStart, programFramesEnd;

// GCC links static programs with no index, and only the file says where their .eh_frame is.
uintptr_t searchProgram(const os::Code &code, uintptr_t pc) {
  if (programFramesStart.acquire() == 0) {
    const os::ElfFile file(os::kOwnProgram);
    const Elf64_Shdr *section = file.section(".eh_frame");
    const bool usable =
        section && file.buildId() == code.buildId() && os::isReadable(code.bias + section->sh_addr);
    programFramesEnd.store(usable ? code.bias + section->sh_addr + section->sh_size : 0);
    programFramesStart.release(usable ? code.bias + section->sh_addr : UINTPTR_MAX);
  }
  for (uintptr_t at = programFramesStart.load(); at < programFramesEnd.load();
       at = recordAt(at).end)
    if (covers(at, pc))
      return at;
  return 0;
}

uint64_t fingerprintOf(uintptr_t entry) {
  uint64_t hash = entry;
  for (Reader record = recordAt(entry); record.more();)
    hash = ((hash ^ hash >> 32) + record.fixed<uint32_t>()) * kMixer;
  return hash;
}

uintptr_t findDescription(const os::Code &code, uintptr_t pc, size_t &hint) {
  if (code.frameIndex != 0)
    return pointerTo<Index>(code.frameIndex)->find(pc, hint);
  return code.isProgram() ? searchProgram(code, pc) : 0;
}

// On AArch64 the kernel's return from a signal has no usable table, so its code gives it away.
bool returnsFromSignal([[maybe_unused]] uintptr_t pc) {
#if defined(__aarch64__)
  constexpr uint64_t kCallSigreturn = 0xd4000001d2801168; // mov x8, #139; svc #0
  const uintptr_t next = pc + 1;
  return next % 4 == 0 && os::isReadable(next) && os::isReadable(next + 4) &&
         loadFrom<uint64_t>(next) == kCallSigreturn;
#else
  return false;
#endif
}

} // namespace

SECHEAP_BULKY CacheEntry cache[1 << kCacheBits];

bool shareFunction(uintptr_t pc, uintptr_t other) {
  os::Code code;
  size_t hint = 0;
  const uintptr_t description = os::findCode(pc, code) ? findDescription(code, pc, hint) : 0;
  return description != 0 && covers(description, pc) && covers(description, other);
}

Rule findRule(uintptr_t pc, CacheEntry &entry) {
  constexpr Rule kSignal = {0, 0, 0, 0, Rule::Signal};
  os::Code code;
  if (!os::findCode(pc, code))
    return returnsFromSignal(pc) ? kSignal : Rule{};
  size_t hint = entry.indexHint.load();
  const uintptr_t description = findDescription(code, pc, hint);

  // After dlclose other code may come to the same address, so there a rule is kept under the bytes
  // that it was made from.
  const uint64_t fingerprint = description != 0 ? fingerprintOf(description) : kMixer;
  Rule rule;
  if (entry.read(pc ^ fingerprint, rule))
    return rule;
  rule = description != 0 ? interpret(description, pc) : Rule{};
  if (rule.kind == Rule::Unknown && returnsFromSignal(pc))
    rule = kSignal;
  entry.write(os::isRuntimeCode(pc) || code.isPermanent() ? pc : pc ^ fingerprint, rule);
  entry.indexHint.store(hint);
  return rule;
}

} // namespace secheap::report::unwind
