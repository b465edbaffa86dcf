// The unchecked versions of the functions in calls.def, which the interposers end in.
#pragma once

#include "os/memory.h"
#include "os/module.h"
#include "secheap/access.h"

namespace secheap::os {

using abi::VaList;

struct LibcFunctions {
#define SECHEAP_CALL(family, name, result, parameters, ...) result(*name) parameters;
#include "secheap/calls.def"
};

// Usable from the first instruction: each pointer starts at a stub that calls findLibc().
extern SECHEAP_HIDDEN Sealed<LibcFunctions> libc;

// Must not run once `libc` is sealed.
void findLibc();

} // namespace secheap::os
