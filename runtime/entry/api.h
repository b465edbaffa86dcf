// This copy's definitions of the functions in secheap.h. Where another copy has the heap, each
// passes the call on to that.
#pragma once

#include "bind/copy.h"

#define SECHEAP_DECLARE_API(name, result, parameters)                                              \
  extern "C" SECHEAP_HIDDEN result secheap_own_##name parameters;
SECHEAP_API(SECHEAP_DECLARE_API)

#define SECHEAP_EXPORT_API(name, result, parameters)                                               \
  result secheap_##name parameters __attribute__((alias("secheap_own_" #name)));

// For a function of the sanitizers' interface. It is weak, since their own runtimes may define it.
#define SECHEAP_INTERFACE extern "C" SECHEAP_EXPORT __attribute__((weak))
