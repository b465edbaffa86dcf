// Marks the module that holds this copy of the runtime, and leads other copies to it.
#include "bind/process.h"
#include "entry/api.h"
#include "entry/malloc.h"
#include "entry/note.h"

using secheap::bind::Copy;

// NOLINTNEXTLINE(misc-use-internal-linkage): the note names it.
extern "C" SECHEAP_HIDDEN __attribute__((used))
const Copy secheap_copy = {[] { secheap::bind::ensureStarted(); },
                           {secheap_own_malloc, secheap_own_calloc, secheap_own_memalign,
                            secheap_own_realloc, secheap_own_free, secheap_own_malloc_usable_size},
#define SECHEAP_API_ADDRESS(name, ...) secheap_own_##name,
                           SECHEAP_API(SECHEAP_API_ADDRESS)};

SECHEAP_NOTE(SECHEAP_NOTE_TYPE, secheap_copy);
