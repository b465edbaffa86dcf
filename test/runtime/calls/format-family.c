// Each use that a printf or scanf call makes of a block: right, one byte short, and freed.
// RUN: %cc -w %s -o %t && %preload PATH=/nonexistent %t
// RUN: %cc -w -U__STDC_VERSION__ -DOLD_NAMES %s -o %t && %preload PATH=/nonexistent %t
// RUN: %cc -w -O1 -D_FORTIFY_SOURCE=2 %s -o %t && %preload PATH=/nonexistent %t

#include "Inputs/format-cases.h"
