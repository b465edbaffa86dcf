// backend=server: a second process keeps the record of what is free, and makes the draws.
#pragma once

#include "backend/backend.h"

namespace secheap::backend::server {

// Becomes the keeper of the heap that `slow` serves, and leaves all but the common cases to that.
Backend start(const Backend &slow);

// False once the heap has gone on without it.
bool isKeeper();

// Waits for the verdict on every free so far, if there is a server.
void settleFrees(const char *function);

} // namespace secheap::backend::server
