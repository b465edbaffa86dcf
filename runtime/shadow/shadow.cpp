#include "shadow/shadow.h"

#include "report/lapse.h"
#include "shadow/levels.h"
#include "shadow/window.h"

#include <errno.h>
#include <malloc.h>

namespace secheap::shadow {

SECHEAP_THREAD_LOCAL glibc::Arena *glibc::threadArena;

namespace {

using heap::Disposal;
using heap::Request;

struct Settings {
  NextAllocator next;
  bool isChunked; // It is a glibc whose layout is known.
  unsigned level;
  const char *limit;
};
SECHEAP_SEALED os::Sealed<Settings> settings = {};

constexpr char kBypassed[] = "the program calls its allocator by other names than malloc and free";
constexpr char kHooked[] = "the program uses glibc's malloc hooks";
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
// The index needs blocks a granule apart.
SECHEAP_INLINE size_t padded(size_t size) {
  return max(alignDown(saturatingAdd(size, 16), 16), index::kGranule);
}
SECHEAP_INLINE size_t askedFor(size_t size) { return settings->isChunked ? size : padded(size); }

SECHEAP_INLINE void freeKeepingErrno(void *start) {
  const int savedErrno = errno;
  settings->next.free(start);
  errno = savedErrno;
}

SECHEAP_INLINE index::Block blockAt(void *start, size_t size) {
  return settings->isChunked ? glibc::describeChunk(addressOf(start), size)
                             : index::Block{addressOf(start), size};
}

SECHEAP_NOINLINE bool recordSlowly(index::Block block, report::Caller caller) {
  uintptr_t other = 0;
  const index::Added added = index::add(block, other);
  if (SECHEAP_LIKELY(added != index::Added::Overlaps))
    return added == index::Added::Done;
  reportDamage({"the allocator returned memory that overlaps this live block", other}, caller);
  return index::replace(block);
}

// False if there is no memory.
SECHEAP_INLINE bool record(const index::Block &block, report::Caller caller) {
  const bool isSmall =
      block.size <= index::kMostSmall && !block.ownsPages && block.note < index::kNoteBits;
  return SECHEAP_LIKELY(isSmall && index::addQuickly(block.start, block.size, block.note,
                                                     index::geometry->padding)) ||
         recordSlowly(block, caller);
}

// False unless a live block starts there.
SECHEAP_INLINE bool forget(void *start, index::Block &block) {
  if (SECHEAP_UNLIKELY(!index::isOn()))
    return false;
  index::SmallBlock small;
  if (!index::findSmall(addressOf(start), index::geometry->padding, small))
    return index::remove(addressOf(start), block);
  block = small.block;
  return index::removeQuickly(small);
}

SECHEAP_INLINE void *obtain(const Request &request) {
  const NextAllocator &next = settings->next;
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

// Records a new block, and returns it. Null if there is no memory.
SECHEAP_INLINE void *adopt(const index::Block &block) {
  void *start = pointerTo(block.start);
  return SECHEAP_LIKELY(record(block, {"malloc"})) ? start : withoutRecord(start);
}

template <unsigned kLevel> SECHEAP_INLINE void *allocate(const Request &request) {
  const report::Caller caller = {"malloc"};
  const bool isAligned = request.alignment != heap::kMinAlignment;
  glibc::Watch watch(kLevel, request.size);
  if (kLevel >= 2)
    require(watch.beforeTaking(!isAligned && !request.zeroed), caller);
  void *start = obtain(request);
  if (SECHEAP_UNLIKELY(!start || !index::isOn()))
    return start;
  const index::Block block = blockAt(start, request.size);
  if (settings->isChunked)
    require(watch.afterTaking(block, isAligned), caller);
  return adopt(block);
}

template <unsigned kLevel> SECHEAP_INLINE void release(void *start, const Disposal &disposal) {
  index::Block block = {};
  if (SECHEAP_UNLIKELY(!forget(start, block))) {
    if (!reportBadFree(addressOf(start), disposal.caller))
      settings->next.free(start);
    return;
  }
  if (kLevel == 0)
    return freeKeepingErrno(start);
  // If the program goes on, glibc does not get to see the chunk.
  if (const Damage damage = glibc::checkHeader(block); SECHEAP_UNLIKELY(damage))
    return reportDamage(damage, disposal.caller);
  glibc::Watch watch(kLevel, 0);
  if (kLevel >= 2)
    require(watch.beforeGiving(block), disposal.caller);
  settings->next.free(start);
  require(watch.afterGiving(), disposal.caller);
}

// `moved` is null if the old block has stayed.
SECHEAP_NOINLINE void *finishResizing(void *moved, size_t size, const index::Block &old,
                                      report::Caller caller) {
  if (SECHEAP_UNLIKELY(!record(moved ? blockAt(moved, size) : old, caller)))
    abandonIndex("there is no memory for its index");
  return moved;
}

template <unsigned kLevel>
SECHEAP_NOINLINE void *reallocate(void *start, size_t size, report::Caller caller) {
  index::Block block = {};
  if (SECHEAP_UNLIKELY(!forget(start, block)))
    return reportBadFree(addressOf(start), caller) ? nullptr : settings->next.realloc(start, size);
  glibc::Watch watch(kLevel, size);
  if (kLevel >= 1)
    require(glibc::checkHeader(block), caller);
  if (kLevel >= 2)
    require(watch.beforeResizing(block), caller);
  void *moved = settings->next.realloc(start, askedFor(size));
  require(watch.afterResizing(), caller);
  return finishResizing(moved, size, block, caller);
}

template <unsigned kLevel> SECHEAP_NOINLINE void *allocateWatched(size_t size) {
  void *block = allocate<kLevel>({size});
  if (SECHEAP_UNLIKELY(!block))
    errno = ENOMEM;
  return block;
}

template <unsigned kLevel>
SECHEAP_NOINLINE void releaseWatched(void *start, report::Caller caller) {
  release<kLevel>(start, {caller});
}

SECHEAP_NOINLINE void *finishAllocating(void *start, size_t size) {
  void *block = start && index::isOn() ? adopt(blockAt(start, size)) : start;
  if (SECHEAP_UNLIKELY(!block))
    errno = ENOMEM;
  return block;
}

// The usual calls at levels 1 and 2, and at level 0 over another allocator than glibc's. Whatever
// is unusual, or in doubt, goes to the functions above by a tail call.
template <unsigned kLevel, bool kIsAlone> struct Usual {
  static constexpr bool kIsChunked = kLevel != 0;
  static constexpr auto kLayout = kIsChunked ? index::Layout::Chunked : index::Layout::Padded;
  using Window = index::Window<kLayout, kIsAlone>;

  SECHEAP_INLINE static size_t asked(size_t size) { return kIsChunked ? size : padded(size); }

  // `start` may be null.
  SECHEAP_INLINE static bool record(void *start, size_t size) {
    Window window;
    uint32_t note = 0;
    return size <= Window::kMostSize && start && window.open(addressOf(start)) &&
           (kIsChunked ? glibc::isUsualChunk(addressOf(start), size, note) : index::isOn()) &&
           window.add(size, note);
  }

  SECHEAP_INLINE static void *allocate(size_t size) {
    glibc::Watch watch(kLevel, size);
    if (kLevel == 2 && kIsAlone && SECHEAP_UNLIKELY(!glibc::isTopPlainlySound()))
      return allocateWatched<kLevel>(size);
    if (kLevel == 2 && !kIsAlone)
      require(watch.beforeTaking(true), {"malloc"});
    void *start = settings->next.malloc(asked(size));
    if (kIsChunked && !kIsAlone && SECHEAP_LIKELY(start))
      watch.followArena(addressOf(start));
    return SECHEAP_LIKELY(record(start, size)) ? start : finishAllocating(start, size);
  }

  SECHEAP_INLINE static void release(void *start, report::Caller caller) {
    Window window;
    index::Block block;
    if (SECHEAP_LIKELY(window.open(addressOf(start)) && window.find(block) &&
                       (kIsChunked ? glibc::isPlainlyWhole(block) : index::isOn()) &&
                       (kLevel < 2 || glibc::isTopPlainlySafeFrom(block, kIsAlone)) &&
                       window.remove(block)))
      return kIsChunked ? settings->next.free(start) : freeKeepingErrno(start);
    releaseWatched<kLevel>(start, caller);
  }

  SECHEAP_INLINE static void *resize(void *start, size_t size, report::Caller caller) {
    constexpr size_t kPadding = index::paddingOf(kLayout);
    index::SmallBlock small;
    if (SECHEAP_UNLIKELY(!index::findSmall(addressOf(start), kPadding, small) ||
                         !(kIsChunked ? glibc::isPlainlyWhole(small.block) : index::isOn())))
      return reallocate<kLevel>(start, size, caller);
    // The allocator would be asked for what the block already has. glibc's header has confirmed
    // that, and another allocator is asked, since the index may have missed a call.
    const auto usableSize = settings->next.usableSize;
    if (index::keepsReach(small, size, kPadding) &&
        (kIsChunked || (usableSize && usableSize(start) >= padded(size))) &&
        index::resizeQuickly(small, size))
      return start;
    if (SECHEAP_UNLIKELY((kLevel == 2 && !(kIsAlone && glibc::isTopPlainlySound())) ||
                         !index::removeQuickly(small)))
      return reallocate<kLevel>(start, size, caller);
    void *moved = settings->next.realloc(start, asked(size));
    return record(moved, size) ? moved : finishResizing(moved, size, small.block, caller);
  }
};

// The copy for threads is a function of its own, so that the other saves fewer registers.
template <auto kFunction, class... Arguments>
SECHEAP_NOINLINE auto amongThreads(Arguments... arguments) {
  return kFunction(arguments...);
}

template <unsigned kLevel> void *allocateUsually(size_t size) {
  return os::isAlone() ? Usual<kLevel, true>::allocate(size)
                       : amongThreads<Usual<kLevel, false>::allocate>(size);
}

template <unsigned kLevel> void releaseUsually(void *start, report::Caller caller) {
  os::isAlone() ? Usual<kLevel, true>::release(start, caller)
                : amongThreads<Usual<kLevel, false>::release>(start, caller);
}

template <unsigned kLevel>
void *reallocateUsually(void *start, size_t size, report::Caller caller) {
  return os::isAlone() ? Usual<kLevel, true>::resize(start, size, caller)
                       : amongThreads<Usual<kLevel, false>::resize>(start, size, caller);
}

size_t sizeOf(const void *start) {
  if (index::SmallBlock small;
      index::isOn() && index::findSmall(addressOf(start), index::geometry->padding, small))
    return small.block.size;
  if (index::Block block = {}; index::isOn() && index::find(addressOf(start), block))
    return block.size;
  if (isIndexTrusted())
    return heap::kNoBlock;
  return settings->next.usableSize ? settings->next.usableSize(const_cast<void *>(start)) : 0;
}

// The allocator takes its own locks for a fork, and the index has none. Only the configuration must
// not be open in the child.
template <unsigned kLevel, bool kHasUsual = false> constexpr heap::Allocator allocatorAt() {
  heap::Allocator made = {allocate<kLevel>,
                          release<kLevel>,
                          reallocate<kLevel>,
                          sizeOf,
                          [] { os::visitSealLock(os::kLockEach); },
                          [](bool) { os::visitSealLock(os::kUnlockEach); }};
  made.direct = {allocateWatched<kLevel>, releaseWatched<kLevel>};
  if constexpr (kHasUsual) {
    made.direct = {allocateUsually<kLevel>, releaseUsually<kLevel>};
    made.reallocate = reallocateUsually<kLevel>;
  }
  return made;
}

void chooseLevel(Settings &made) {
  made.limit =
      os::isLibc(made.next.module) ? glibc::probe(made.next) : "the allocator is not glibc's";
  made.isChunked = !made.limit;
  if (!made.isChunked && os::isLibc(made.next.module))
    made.next.free(made.next.malloc(1)); // For isHooked(), in case the probe made no call.
  made.level = made.isChunked ? options->shadow_level : 0;
  if (made.level == 4 && glibc::probed->cacheOffset == 0) {
    made.level = 3;
    made.limit = "the probe found no tcache";
  }
  // A fastbin's links cannot be checked.
  if (made.level >= 3)
    reinterpret_cast<int (*)(int, int)>(made.next.tuning.mallopt)(M_MXFAST, 0);
  glibc::threadArena = glibc::probed->mainArena;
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
               chosen.isChunked && !isBreakShared() ? glibc::probed->mainStart : 0);
  map::otherIndex.value = {index::describe, index::roomAt, isTrustedAbout};
  isIndexTrusted();
  static constexpr heap::Allocator kByLevel[] = {allocatorAt<0>(), allocatorAt<1, true>(),
                                                 allocatorAt<2, true>(), allocatorAt<3>(),
                                                 allocatorAt<4>()};
  made = chosen.isChunked ? kByLevel[chosen.level] : allocatorAt<0, true>();
  return true;
}

bool isInUse() { return settings->next.name != nullptr; }

Standing standing() {
  return {settings->next.name, settings->level, index::isOn() ? settings->limit : whyAbandoned};
}

const StandingPlaces standingPlaces = {&settings.value.next.name, &settings.value.level,
                                       &settings.value.limit, &whyAbandoned};

const Tuning &tuning() { return settings->next.tuning; }

bool isTrustedAbout(uintptr_t address) {
  if (index::geometry->breakStart != 0 && isBreakShared())
    index::forgetBreak();
  return isIndexTrusted() && map::describe(address).kind != map::Place::Foreign;
}

bool isIndexTrusted() {
  if (index::isOn() && isBypassed(settings->next))
    abandonIndex(kBypassed);
  if (index::isOn() && isHooked(settings->next))
    abandonIndex(kHooked);
  return index::isOn();
}

} // namespace secheap::shadow
