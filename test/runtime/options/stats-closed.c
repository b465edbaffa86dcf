// Programs such as ls close standard error before they end, and their statistics still appear.
// RUN: %cc %s -o %t && %preload SECHEAP_OPTIONS=stats=1 %t 2>&1 | FileCheck %s
// CHECK: SecHeap: statistics

#include "testing.h"

static void close_streams(void) { REQUIRE(fclose(stdout) == 0 && fclose(stderr) == 0); }

int main(void) { return atexit(close_streams); }
