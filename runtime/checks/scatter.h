// Runs readv, recvmsg or recvmmsg on a copy of its lists, in which a landing stands for each buffer
// that is smaller than its count.
#pragma once

#include "checks/landing.h"

#include <sys/socket.h>
#include <sys/uio.h>

namespace secheap::checks {

// What a call's list holds: iovecs, one msghdr, or mmsghdrs.
enum class List : uint8_t { Vectors, Message, Messages };

// The kernel refuses more vectors than this, and takes no more messages.
inline constexpr size_t kMostListed = UIO_MAXIOV;

// Judges each vector by its share of `bytes` bytes of data.
void judgeFilled(const Call &call, const iovec *vectors, size_t count, size_t bytes);

// How far the kernel wrote a received message's control data. It counts the padding after the last
// part, but does not write it.
size_t controlBytesOf(const msghdr &header);

class Scatter {
public:
  Scatter(const Call &call, List list, bool mayDiscard);

  // Puts the copy in the place of the list. False if the list cannot be read, or memory ran out.
  bool substitute(uintptr_t *bits) const;
  void deliver(long result) const;

  Scratch scratch;

private:
  struct Plan;

  bool lay(bool whole);
  Plan planFor(size_t index, bool whole) const;
  void deliver(size_t index, size_t bytes) const;

  const Call &call;
  List list;
  bool mayDiscard;
  size_t count = 1;          // Of messages. Vectors are treated as one.
  mmsghdr *copies = nullptr; // What the kernel is given.
  Plan *plans = nullptr;
};

} // namespace secheap::checks
