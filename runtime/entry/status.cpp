// What `secheap stats` and `secheap check` read from outside the process.
#include "entry/status.h"

#include "bind/process.h"
#include "entry/note.h"
#include "map/metadata.h"
#include "server/connection.h"
#include "shadow/span.h"

using namespace secheap;

// NOLINTNEXTLINE(misc-use-internal-linkage): the note names it.
extern "C" SECHEAP_HIDDEN __attribute__((used)) constexpr entry::Status secheap_status = {
    {&secheap_status, SECHEAP_VERSION, entry::statusLayout()},
    &options.value,
    &bind::process.value.isStarted,
    &bind::process.value.ownsMalloc,
    &report::counts,
    &report::suppressionLines.value,
    &heap::settings.value,
    &heap::gauges,
    &map::pageMap,
    &map::metadataUsed,
    &defences::sweepTotals,
    &server::connection.value.hasLeft,
    &shadow::standingPlaces,
    &shadow::index::geometry.value,
    &map::other::leaves.value,
    &shadow::index::kFullPage};

SECHEAP_NOTE(SECHEAP_STATUS_NOTE_TYPE, secheap_status);
