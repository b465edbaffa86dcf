// Marks the module that holds this copy of the runtime, and leads other copies to it.
#include "bind/process.h"
#include "entry/api.h"
#include "entry/malloc.h"

using secheap::bind::Copy;

// NOLINTNEXTLINE(misc-use-internal-linkage): the note names it.
extern "C" SECHEAP_HIDDEN __attribute__((used))
const Copy secheap_copy = {[] { secheap::bind::ensureStarted(); },
                           {secheap_own_malloc, secheap_own_calloc, secheap_own_memalign,
                            secheap_own_realloc, secheap_own_free, secheap_own_malloc_usable_size},
#define SECHEAP_API_ADDRESS(name, ...) secheap_own_##name,
                           SECHEAP_API(SECHEAP_API_ADDRESS)};

// A note, unlike a symbol, is there however the module was linked or stripped.
#define SECHEAP_QUOTE(text) #text
#define SECHEAP_NOTE(type)                                                                         \
  asm(".pushsection .note.secheap, \"a\", %note\n"                                                 \
      ".balign 4\n"                                                                                \
      ".long 8, 4, " SECHEAP_QUOTE(type) "\n"                                                      \
                                         ".asciz \"SecHeap\"\n"                                    \
                                         ".long secheap_copy - .\n"                                \
                                         ".popsection")
SECHEAP_NOTE(SECHEAP_NOTE_TYPE);
