// Reads the encodings of .eh_frame.
#pragma once

#include "base/bits.h"

namespace secheap::report::unwind {

// Past its end it gives zeroes, and fails.
struct Reader {
  uintptr_t at, end;
  bool failed = false;

  bool more() const { return !failed && at < end; }

  template <class T> T fixed() {
    failed = failed || at > end || end - at < sizeof(T);
    if (failed)
      return 0;
    at += sizeof(T);
    return loadFrom<T>(at - sizeof(T));
  }
  uint8_t byte() { return fixed<uint8_t>(); }
  int64_t number() { return leb128(false); }
  int64_t signedNumber() { return leb128(true); }

  // A length, and then that many bytes.
  Reader block() {
    const auto size = static_cast<size_t>(number());
    failed = failed || size > end - at;
    const uintptr_t start = at;
    at += failed ? 0 : size;
    return {start, at, failed};
  }

  // `encoding` is one of DW_EH_PE_*.
  uintptr_t pointer(uint8_t encoding) {
    constexpr uint8_t kRelative = 0x10;
    const uintptr_t base = (encoding & 0x70) == kRelative ? at : 0;
    switch (encoding & 0x0f) {
    case 0x0:
    case 0x4:
    case 0xc:
      return base + fixed<uint64_t>();
    case 0x1:
      return base + number();
    case 0x3:
      return base + fixed<uint32_t>();
    case 0x9:
      return base + signedNumber();
    case 0xb:
      return base + fixed<int32_t>();
    default:
      failed = true;
      return 0;
    }
  }

private:
  int64_t leb128(bool isSigned) {
    uint64_t value = 0;
    for (unsigned shift = 0; shift < 63; shift += 7) {
      const uint64_t next = byte();
      value |= (next & 0x7f) << shift;
      if (!(next & 0x80))
        return static_cast<int64_t>(isSigned && (next & 0x40) ? value | UINT64_MAX << (shift + 7)
                                                              : value);
    }
    failed = true;
    return 0;
  }
};

// The contents of a CIE or an FDE. Empty at the end of the section.
inline Reader recordAt(uintptr_t address) {
  const auto size = loadFrom<uint32_t>(address);
  const uintptr_t start = address + sizeof size;
  return {start, start + (size == UINT32_MAX ? 0 : size)};
}

} // namespace secheap::report::unwind
