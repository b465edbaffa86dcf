// The life of the server process. It begins as a copy of the client, and keeps only the runtime's
// own code and settings.
#pragma once

#include "server/protocol.h"

namespace secheap::server {

inline constexpr size_t kServerStackBytes = 128 * kKiB;
inline constexpr char kNamePrefix[] = "secheap:"; // The client's id follows it.

struct Start {
  Shared shared;
  uintptr_t stack;
  int client;
  size_t fileBytes = 0; // Of each file of the replies. 0 if they are mapped already, read-only.
  long lifeline = -1;
  // A pipe: for the result of giving up its privileges, unless it keeps them, and then an Answer.
  long answer = -1;
  bool keepsPrivileges = false;

  // The go-between starts with no descriptor, and makes these files first. Stops at a false.
  template <class Visit> bool forEachFile(Visit visit) const {
    const size_t total = shared.repliesBytes();
    for (size_t at = 0; fileBytes != 0 && at < total; at += fileBytes)
      if (!visit(at / fileBytes, addressOf(shared.replies) + at, min(fileBytes, total - at)))
        return false;
    return true;
  }
};

// Each is 0 or -errno. The server runs without the last two.
struct Answer {
  long setUp;
  long confinement;
  long randomness;
};

// Takes a Start, and never returns.
int runServer(void *start);

} // namespace secheap::server
