// The same cases through the compiler's entry points.
// REQUIRES: compiler
// RUN: %secheap_cc -fsanitize=secheap -w -fno-builtin -D_GNU_SOURCE %s -o %t && %t

#include "Inputs/format-cases.h"
