// Helpers for the correct programs.
#pragma once

#include "blocks.h"
#include "children.h"
#include "footprint.h"

#include <stddef.h>

#define NOINLINE __attribute__((noinline))

// Sizes from 1 byte to beyond the start of the large blocks.
#define FOR_EACH_SIZE(size)                                                                        \
  for (size_t size = OPAQUE((size_t)1); (size) < 600 * KIB; (size) += (size) / 4 + 1)
