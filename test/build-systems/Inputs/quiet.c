// Names no symbol of the runtime, which must be linked all the same, and must find the options.

#include <stdio.h>

const char *__secheap_default_options(void) { return "stats=1"; }

int main(void) { return fopen("/dev/null", "r") == NULL; }
