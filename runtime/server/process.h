// The life of the server process. It begins as a copy of the client, and keeps only the runtime's
// own code and settings.
#pragma once

#include "server/protocol.h"

namespace secheap::server {

inline constexpr size_t kServerStackBytes = 128 * kKiB;

struct Start {
  Shared shared; // The replies's addresses are only reserved.
  uintptr_t stack;
  int client;
  long repliesFile = -1;
  long lifeline = -1;
  long answer = -1; // A pipe, for an Answer.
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
