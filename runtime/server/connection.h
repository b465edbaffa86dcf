// Whether this process has a server, and the locks of its channels.
#pragma once

#include "heap/heap.h"
#include "os/lock.h"
#include "os/sealed.h"
#include "server/channel.h"

namespace secheap::server {

struct Connection {
  // On a read-only page that a fork wipes. So a child has no server until it needs one.
  Shared *shared;
  heap::Arena *arena;        // It holds the slabs that are on loan.
  uintptr_t favouriteOffset; // From the thread pointer.
  uint32_t channels;
  bool hasLeft;
};
extern SECHEAP_HIDDEN os::Sealed<Connection> connection;

struct alignas(64) ChannelLock {
  os::Lock lock;
};
extern SECHEAP_HIDDEN ChannelLock channelLocks[kMostChannels + 1];
extern SECHEAP_HIDDEN Atomic<uint64_t> lastVerdict;

void startConnection();

// The channel that a thread tries first. Any value will do, since the lock is what makes a channel
// this thread's. This one needs static TLS.
SECHEAP_INLINE size_t favouriteAtFixedOffset() {
  return loadFrom<uint32_t>(addressOf(__builtin_thread_pointer()) + connection->favouriteOffset);
}

// These return the channel that they have locked. A thread that keeps meeting others moves on, so
// busy threads end up apart. It is slow to do that, since each channel has its own pools: until
// then the first borrows another channel, and the second waits a little.
size_t lockAny();
size_t lockForDraw();

// Under any channel's lock.
SECHEAP_INLINE bool isConnected() { return connection->shared->replies != nullptr; }
SECHEAP_INLINE bool hasNews() {
  const Replies &replies = *connection->shared->replies;
  return (replies.life.load() & kServerDied) || replies.verdict.load() != lastVerdict.load();
}

// For these the caller holds no lock.

// Starts a server, and tells it of every slab and large block. False if the heap goes on without.
bool connect();

// Reports what `damage` names, the server's verdict, or its death. If the program goes on and there
// is no server to rely on, the heap does without one from now on.
void reportNews(const char *function, const char *damage);

void visitChannelLocks(os::LockVisitor visit);

Word largeMessage(uintptr_t base, size_t bytes);

} // namespace secheap::server
