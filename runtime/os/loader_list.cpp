// Another thread's dlclose may free an entry at any time. So among threads the kernel is asked
// about each before it is read, and a module's own headers have the last word.
#include "os/loader_list.h"

#include "base/atomic.h"
#include "os/memory.h"
#include "os/module.h"
#include "os/threads.h"

namespace secheap::os {
namespace {

constexpr size_t kMostModules = 65536; // Freed entries might form a ring.

// The entries that were found last, by the address asked about. They are only guesses.
constexpr size_t kGuesses = 64;
constexpr size_t kBytesPerGuess = 64 * kKiB;
SECHEAP_BULKY Atomic<const link_map *> guesses[kGuesses];

bool canFollow(const link_map *entry) {
  const uintptr_t first = addressOf(entry);
  const uintptr_t last = first + sizeof *entry - 1;
  return first % alignof(link_map) == 0 && isReadable(first) &&
         (first / pageSize() == last / pageSize() || isReadable(last));
}

bool isListed(const link_map *entry) {
  if (!canFollow(entry))
    return false;
  const link_map *previous = entry->l_prev;
  return canFollow(previous) && previous->l_next == entry;
}

// A library is linked for address 0, unless it is prelinked. This proves it without a system call.
bool hasHeaderAtBias(const link_map &entry) {
  const Module module(entry);
  const auto isInFirstPage = [&](int64_t table) {
    return module.tag(table) != 0 && module.tagAddress(table) - entry.l_addr < pageSize();
  };
  return isInFirstPage(DT_GNU_HASH) || isInFirstPage(DT_HASH) || isInFirstPage(DT_SYMTAB);
}

bool findBehindHeader(const link_map &entry, uintptr_t address, Code &code) {
  const Segments segments = Segments::at(entry.l_addr);
  const Elf64_Phdr *dynamic = segments.segmentOfType(PT_DYNAMIC);
  const char *path = entry.l_name;
  if (!path || !dynamic || segments.rangeOf(*dynamic).low != addressOf(entry.l_ld) ||
      !segments.segmentAt(address))
    return false;
  code = Code::of(segments, path);
  return true;
}

// Linkers put code before the dynamic section. So no module is touched unless the address lies in
// it, and then it is no more likely to go than under _dl_find_object.
bool findInLibrary(const link_map &entry, uintptr_t address, Code &code) {
  const Range front = {entry.l_addr, addressOf(entry.l_ld)};
  return front.holds(address) && front.low % pageSize() == 0 &&
         ((isAlone() && hasHeaderAtBias(entry)) || isReadable(front.low)) &&
         findBehindHeader(entry, address, code);
}

} // namespace

bool findInPermanentModule(uintptr_t address, Code &code) {
  const link_map *program = _r_debug.r_map;
  if (!program)
    return false;
  if (const Segments segments = Segments::ofProgram(program->l_addr); segments.segmentAt(address)) {
    code = Code::of(segments, "");
    return true;
  }
  const link_map *nearest = nullptr;
  for (const link_map *each = nextPermanent(*program); each; each = nextPermanent(*each))
    if (each->l_addr != 0 && each->l_addr <= address &&
        (!nearest || each->l_addr > nearest->l_addr))
      nearest = each;
  return nearest && hasHeaderAtBias(*nearest) && findBehindHeader(*nearest, address, code);
}

bool findInAnyLibrary(uintptr_t address, Code &code) {
  const bool mayChange = !isAlone();
  Atomic<const link_map *> &guess = guesses[address / kBytesPerGuess % kGuesses];
  if (const link_map *entry = guess.load();
      mayChange && isListed(entry) && findInLibrary(*entry, address, code))
    return true;
  const link_map *entry = _r_debug.r_map;
  for (size_t count = 0; entry && count < kMostModules; count++) {
    entry = __atomic_load_n(&entry->l_next, __ATOMIC_ACQUIRE); // The loader fills an entry first.
    if (!entry || (mayChange && !canFollow(entry)))
      return false;
    if (findInLibrary(*entry, address, code)) {
      guess.store(entry);
      return true;
    }
  }
  return false;
}

} // namespace secheap::os
