// For a runtime that was loaded after libc, as by an instrumented plugin of a plain program. The
// process has its malloc already, so calls that still arrive here go on to that.
#pragma once

#include "backend/backend.h"

namespace secheap::backend::host {

Backend start();

} // namespace secheap::backend::host
