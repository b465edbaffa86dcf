#include "shadow/shadow.h"

#include "report/lapse.h"
#include "shadow/levels.h"
#include "shadow/quick.h"

#include <errno.h>
#include <malloc.h>

namespace secheap::shadow {

SECHEAP_THREAD_LOCAL glibc::Arena *glibc::threadArena;

namespace {

using heap::Disposal;
using heap::Request;

struct Settings {
  Allocator next;
  bool isChunked; // It is a glibc whose layout is known.
  unsigned level;
  const char *limit;
};
SECHEAP_SEALED os::Sealed<Settings> settings = {};

constexpr char kBypassed[] = "the program calls its allocator by other names than malloc and free";
const char *whyAbandoned;

SECHEAP_COLD void abandonIndex(const char *why) {
  if (!index::isOn())
    return;
  whyAbandoned = why;
  index::abandon();
  FixedText<160> line;
  report::announce(report::Lapse::Heap,
                   line.add("backend=shadow checks no blocks from now on: ").add(why).text());
}

SECHEAP_COLD void reportDamage(Damage damage, report::Caller caller) {
  if (isIndexTrusted())
    report::raise({report::Kind::MetadataCorruption, caller, report::Access::None, damage.address,
                   0, map::describe(damage.address), 0, damage.what});
}

SECHEAP_INLINE void require(Damage damage, report::Caller caller) {
  if (SECHEAP_UNLIKELY(damage))
    reportDamage(damage, caller);
}

// False if the index is off, and the allocator is to judge the call.
SECHEAP_COLD bool reportBadFree(uintptr_t address, report::Caller caller) {
  if (!isIndexTrusted())
    return false;
  const map::Place place = map::describe(address);
  const bool isDouble = place.kind != map::Place::Live && index::wasRemoved(address);
  report::raise({isDouble ? report::Kind::DoubleFree : report::Kind::InvalidFree, caller,
                 report::Access::Free, address, 0, place});
  return true;
}

// Where blocks have no headers, one more byte keeps a pointer to the end out of the next block.
SECHEAP_INLINE size_t askedFor(size_t size) {
  return settings->isChunked ? size : alignDown(saturatingAdd(size, 16), 16);
}

SECHEAP_INLINE index::Block blockAt(void *start, size_t size) {
  return settings->isChunked ? glibc::describeChunk(addressOf(start), size)
                             : index::Block{addressOf(start), size};
}

SECHEAP_NOINLINE bool recordSlowly(index::Block block, report::Caller caller) {
  uintptr_t other = 0;
  const index::Added added = index::add(block, other);
  if (SECHEAP_UNLIKELY(added == index::Added::Overlaps))
    reportDamage({"the allocator returned memory that overlaps this live block", other}, caller);
  return added != index::Added::NoMemory;
}

// False if there is no memory.
SECHEAP_INLINE bool record(const index::Block &block, report::Caller caller) {
  return SECHEAP_LIKELY(index::addQuickly(block)) || recordSlowly(block, caller);
}

SECHEAP_INLINE void *obtain(const Request &request) {
  const Allocator &next = settings->next;
  const size_t size = askedFor(request.size);
  if (SECHEAP_LIKELY(request.alignment == heap::kMinAlignment))
    return request.zeroed ? next.calloc(1, size) : next.malloc(size);
  void *block = nullptr;
  return next.alignInto(&block, request.alignment, size) == 0 ? block : nullptr;
}

// An allocator that does not align its blocks cannot be followed.
SECHEAP_COLD void *withoutRecord(void *block) {
  if (addressOf(block) % heap::kMinAlignment != 0) {
    abandonIndex("the allocator does not align blocks to 16 bytes");
    return block;
  }
  settings->next.free(block);
  return nullptr;
}

template <unsigned kLevel> void *allocate(const Request &request) {
  const report::Caller caller = {"malloc"};
  const bool isAligned = request.alignment != heap::kMinAlignment;
  glibc::Watch watch(kLevel, request.size);
  if (kLevel >= 2)
    require(watch.beforeTaking(!isAligned && !request.zeroed), caller);
  void *start = obtain(request);
  if (SECHEAP_UNLIKELY(!start || !index::isOn()))
    return start;
  const index::Block block = blockAt(start, request.size);
  if (kLevel >= 2)
    require(watch.afterTaking(block, isAligned), caller);
  else if (settings->isChunked && (block.note & glibc::Chunk::kInThreadArena))
    glibc::arenaOf(block); // So that the index learns of the arena.
  return SECHEAP_LIKELY(record(block, caller)) ? start : withoutRecord(start);
}

template <unsigned kLevel> void release(void *start, const Disposal &disposal) {
  index::Block block = {};
  if (SECHEAP_UNLIKELY(!index::isOn() || !index::remove(addressOf(start), block))) {
    if (!reportBadFree(addressOf(start), disposal.caller))
      settings->next.free(start);
    return;
  }
  if (kLevel == 0) {
    const int savedErrno = errno;
    settings->next.free(start);
    errno = savedErrno;
    return;
  }
  // If the program goes on, glibc does not get to see the chunk.
  if (const Damage damage = glibc::checkHeader(block); SECHEAP_UNLIKELY(damage))
    return reportDamage(damage, disposal.caller);
  glibc::Watch watch(kLevel, 0);
  if (kLevel >= 2)
    require(watch.beforeGiving(block), disposal.caller);
  settings->next.free(start);
  require(watch.afterGiving(), disposal.caller);
}

template <unsigned kLevel> void *reallocate(void *start, size_t size, report::Caller caller) {
  index::Block block = {};
  if (SECHEAP_UNLIKELY(!index::isOn() || !index::remove(addressOf(start), block)))
    return reportBadFree(addressOf(start), caller) ? nullptr : settings->next.realloc(start, size);
  glibc::Watch watch(kLevel, size);
  if (kLevel >= 1)
    require(glibc::checkHeader(block), caller);
  if (kLevel >= 2)
    require(watch.beforeResizing(block), caller);
  void *moved = settings->next.realloc(start, askedFor(size));
  require(watch.afterResizing(), caller);
  if (SECHEAP_UNLIKELY(!record(moved ? blockAt(moved, size) : block, caller)))
    abandonIndex("there is no memory for its index");
  return moved;
}

size_t sizeOf(const void *start) {
  if (index::Block block = {}; index::isOn() && index::find(addressOf(start), block))
    return block.size;
  if (isIndexTrusted())
    return heap::kNoBlock;
  return settings->next.usableSize ? settings->next.usableSize(const_cast<void *>(start)) : 0;
}

// The allocator takes its own locks for a fork, and the index has none. Only the configuration must
// not be open in the child.
template <unsigned kLevel> constexpr heap::Allocator allocatorAt() {
  return {allocate<kLevel>,
          release<kLevel>,
          reallocate<kLevel>,
          sizeOf,
          [] { os::visitSealLock(os::kLockEach); },
          [](bool) { os::visitSealLock(os::kUnlockEach); }};
}

void chooseLevel(Settings &made) {
  made.limit =
      os::isLibc(made.next.module) ? glibc::probe(made.next) : "the allocator is not glibc's";
  made.isChunked = !made.limit;
  made.level = made.isChunked ? options->shadow_level : 0;
  if (made.level == 4 && glibc::layout->cacheOffset == 0) {
    made.level = 3;
    made.limit = "the probe found no tcache";
  }
  // A fastbin's links cannot be checked.
  if (made.level >= 3)
    reinterpret_cast<int (*)(int, int)>(made.next.tuning.mallopt)(M_MXFAST, 0);
  if (made.level == 4)
    glibc::CacheCopy::start([](Damage damage, const char *name) { reportDamage(damage, {name}); });
}

} // namespace

bool start(heap::Allocator &made) {
  Settings &chosen = settings.value;
  if (!findAllocator(chosen.next)) {
    chosen.next.name = nullptr;
    report::announce(report::Lapse::Backend,
                     "backend=shadow finds no other malloc in the process; using backend=local");
    return false;
  }
  if (!index::reserve()) {
    chosen.next.name = nullptr;
    report::announce(report::Lapse::Backend, "backend=shadow has no memory; using backend=local");
    return false;
  }
  chooseLevel(chosen);
  index::start(chosen.isChunked ? index::Layout::Chunked : index::Layout::Padded,
               chosen.isChunked && !isBreakShared() ? glibc::layout->mainStart : 0);
  map::otherIndex.value = {index::describe, index::roomAt, isTrustedAbout};
  isIndexTrusted();
  static constexpr heap::Allocator kByLevel[] = {
      allocatorAt<0>(), allocatorAt<1>(), allocatorAt<2>(), allocatorAt<3>(), allocatorAt<4>()};
  made = kByLevel[chosen.level];
  return true;
}

bool isInUse() { return settings->next.name != nullptr; }

Standing standing() {
  return {settings->next.name, settings->level, index::isOn() ? settings->limit : whyAbandoned};
}

const Tuning &tuning() { return settings->next.tuning; }

bool isTrustedAbout(uintptr_t address) {
  if (index::geometry->breakStart != 0 && isBreakShared())
    index::forgetBreak();
  return isIndexTrusted() && map::describe(address).kind != map::Place::Foreign;
}

bool isIndexTrusted() {
  if (index::isOn() && isBypassed(settings->next))
    abandonIndex(kBypassed);
  return index::isOn();
}

} // namespace secheap::shadow
