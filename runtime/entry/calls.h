// The checked version of each function in calls.def.
#pragma once

#include "base/compiler.h"
#include "entry/parameters.h"
#include "secheap/access.h"

using secheap::abi::VaList;

extern "C" {
#define SECHEAP_CALL(family, name, result, parameters, ...)                                        \
  SECHEAP_HIDDEN result secheap_checked_##name parameters;
#define SECHEAP_VARIADIC(family, name, result, parameters, listForm)                               \
  SECHEAP_HIDDEN result secheap_checked_##name(SECHEAP_PARAMETERS parameters, ...);
#include "secheap/calls.def"
}
