// Starts a server process. A go-between makes it, so the program's descriptors are never touched,
// and so that the server is no child of the program's.
#pragma once

#include "server/protocol.h"

namespace secheap::server {

struct Failure {
  const char *step = nullptr; // Null if all went well.
  long error = 0;
};

// Fills in the addresses of `shared`. No forked child inherits those mappings. `weakness` is a
// step that the server can run without, though it is then less safe from its client.
Failure launch(Shared &shared, Failure &weakness);

// Unmaps them, unless they are sealed, and so ends the server.
void hangUp(const Shared &shared);

} // namespace secheap::server
