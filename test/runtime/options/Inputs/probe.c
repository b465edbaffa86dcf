// Shows whether check_calls is in force: it is stopped if so, and says "unchecked" if not.

#include "testing.h"

#ifdef DEFAULTS
const char *__secheap_default_options(void) { return DEFAULTS; }
#endif

int main(void) {
  memset(allocate(13), 0, 14);
  puts("unchecked");
}
