#include "server/connection.h"

#include "heap/supplier.h"
#include "os/futex.h"
#include "os/process.h"
#include "report/error.h"
#include "report/lapse.h"
#include "report/log.h"
#include "server/launch.h"

#include <errno.h>

namespace secheap::server {
namespace {

constexpr uint32_t kMostCollisions = 16;
constexpr unsigned kSpinsPerCollision = 100;

Shared noServer;
SECHEAP_THREAD_LOCAL uint32_t favourite;
SECHEAP_THREAD_LOCAL uint32_t collisions;

size_t firstChoice() { return os::isAlone() ? 0 : favourite % connection->channels; }

struct AllLocked {
  AllLocked() { visitChannelLocks(os::kLockEach); }
  ~AllLocked() { visitChannelLocks(os::kUnlockEach); }
  AllLocked(const AllLocked &) = delete;
  AllLocked &operator=(const AllLocked &) = delete;
};

void setShared(const Shared &shared) {
  const uintptr_t page = addressOf(connection->shared);
  os::protect(page, os::pageSize(), os::Protection::ReadWrite);
  *connection->shared = shared;
  os::protect(page, os::pageSize(), os::Protection::Read);
}

// Returns false if it had left already.
bool leave() {
  const AllLocked locked;
  if (connection->hasLeft)
    return false;
  if (const os::Unsealed unsealed; unsealed)
    connection.value.hasLeft = true;
  else
    report::abortWith("backend=server: cannot go on without the heap server: mprotect failed");
  if (isConnected()) {
    hangUp(*connection->shared);
    setShared({});
  }
  if (connection->arena)
    connection->arena->endLoans();
  return true;
}

void giveUp(Failure failure) {
  FixedText<160> line;
  line.add("backend=server: cannot start the heap server: ").add(failure.step);
  report::addFailure(line.add(": "), failure.error);
  if (options->on_error == OnError::Abort)
    report::abortWith(line.add("; on_error=log would go on as backend=local").text());
  if (leave())
    report::announce(report::Lapse::Backend, line.add("; going on as backend=local").text());
}

// The server has no orders yet, so nothing here needs the arena's lock a second time.
void describeHeap() {
  heap::Arena &arena = *connection->arena;
  Channel small(*connection->shared, 0);
  arena.forEachSlab([&](heap::Slab &slab) { small.sendSlab(slab, arena); });
  small.flush(arena);
  Channel large(*connection->shared, connection->channels);
  heap::forEachTable([&](map::SlotTable &table) {
    if (table.isSlab())
      return;
    if (const heap::LargeEntry entry = heap::entryOfLarge(table); entry.bytes != 0)
      large.send(largeMessage(entry.base, entry.bytes), arena);
  });
  large.flush(arena);
}

Text wordsFor(Verdict verdict) {
  switch (verdict) {
  case Verdict::DoubleFree:
    return "the heap server knows that the block was already freed";
  case Verdict::InvalidFree:
    return "the heap server has no record of such a block";
  case Verdict::Overlap:
    return "the heap server was offered memory that it has on record already";
  case Verdict::Garbled:
    return "the messages that wait for the heap server were overwritten";
  case Verdict::NoMemory:
    return "the heap server has run out of memory";
  default:
    return "the heap server has died";
  }
}

} // namespace

SECHEAP_SEALED os::Sealed<Connection> connection = {{&noServer, nullptr, 0, 0, false}};
SECHEAP_BULKY ChannelLock channelLocks[kMostChannels + 1];
Atomic<uint64_t> lastVerdict;

size_t lockAny() {
  size_t index = firstChoice();
  for (uint32_t tries = 0; tries <= connection->channels; tries++) {
    if (channelLocks[index].lock.tryLock())
      return index;
    index = (index + 1) % connection->channels;
    if (collisions < kMostCollisions)
      collisions++;
    else
      favourite = index;
  }
  channelLocks[index].lock.lock();
  return index;
}

size_t lockForDraw() {
  const size_t index = firstChoice();
  // It never waits for the lock itself, which a signal handler may find its own thread holding.
  for (; collisions < kMostCollisions && !os::isAlone(); collisions++) {
    for (unsigned spin = 0; spin < kSpinsPerCollision; spin++) {
      if (channelLocks[index].lock.tryLock()) {
        collisions += spin != 0;
        return index;
      }
      os::relax();
    }
    os::waitWhile({}, 0, os::Sharing::Threads, 1);
  }
  return lockAny();
}

Word largeMessage(uintptr_t base, size_t bytes) {
  return message(Message::Large, alignUp(bytes, map::kChunkSize) >> map::kChunkShift,
                 base >> map::kChunkShift);
}

void visitChannelLocks(os::LockVisitor visit) {
  for (size_t index = 0; index <= connection->channels; index++)
    visit(channelLocks[index].lock);
}

void startConnection() {
  Connection &made = connection.value;
  made.favouriteOffset = addressOf(&favourite) - addressOf(__builtin_thread_pointer());
  made.channels = min<uint32_t>(kChannelsPerProcessor * os::processorCount(), kMostChannels);
  made.arena = heap::Arena::create(heap::Arena::Use::Lending);
  const uintptr_t page = os::mapAligned(os::pageSize(), os::pageSize(), os::Protection::Read);
  if (!made.arena || page == 0)
    return giveUp({"mmap", -ENOMEM});
  if (!os::wipeOnFork(page, os::pageSize()))
    return giveUp({"madvise", -EINVAL});
  made.shared = pointerTo<Shared>(page);
  connect();
}

bool connect() {
  Failure failure;
  Failure weakness;
  if (const AllLocked locked; !connection->hasLeft && !isConnected()) {
    Shared shared = {nullptr, nullptr, nullptr, connection->channels, heap::laneCount()};
    failure = launch(shared, weakness);
    if (!failure.step) {
      lastVerdict.store(0);
      setShared(shared);
      describeHeap();
    }
  }
  if (failure.step)
    giveUp(failure);
  if (FixedText<96> line; !failure.step && weakness.step) {
    line.add("backend=server: the heap server is not fully confined: ");
    report::announce(report::Lapse::ServerConfinement, line.add(weakness.step).text(),
                     weakness.error);
  }
  return !connection->hasLeft;
}

void reportNews(const char *function, const char *damage) {
  Word word = {};
  bool hasDied = false;
  if (const os::Locked locked(channelLocks[connection->channels].lock); isConnected()) {
    const Replies &replies = *connection->shared->replies;
    hasDied = (replies.life.acquire() & kServerDied) != 0;
    word.bits = replies.verdict.acquire();
  }
  const auto verdict = word.kind<Verdict>();
  const uintptr_t address = word.low(map::kAddressBits);
  report::Error error = {
      report::Kind::MetadataCorruption, {function}, report::Access::None, address};
  if (verdict == Verdict::DoubleFree || verdict == Verdict::InvalidFree) {
    if (lastVerdict.exchange(word.bits) != word.bits)
      report::raise(
          {verdict == Verdict::DoubleFree ? report::Kind::DoubleFree : report::Kind::InvalidFree,
           {"an earlier free"},
           report::Access::Free,
           address,
           0,
           map::describe(address),
           0,
           wordsFor(verdict)});
    error.address = 0;
  }
  if (!damage && !hasDied && verdict < Verdict::Overlap)
    return;
  FixedText<96> detail;
  error.detail = damage ? detail.add(damage).add(" was overwritten").text()
                        : wordsFor(verdict < Verdict::Overlap ? Verdict::None : verdict);
  if (!connection->hasLeft)
    report::raise(error);
  if (leave())
    report::announce(report::Lapse::Backend, "going on as backend=local");
}

} // namespace secheap::server
