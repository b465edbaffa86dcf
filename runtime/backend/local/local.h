// The default back end: blocks come from heap/, and the slot tables are the record of what is free.
#pragma once

#include "backend/backend.h"

namespace secheap::backend::local {

// Needs the options.
Backend start();

} // namespace secheap::backend::local
