// Where a copy of the runtime keeps what `secheap stats` and `secheap check` read from outside the
// process. It is constant, so the process does nothing to keep it up to date.
#pragma once

#include "defences/sweep.h"
#include "heap/heap.h"
#include "map/other_index.h"
#include "report/counts.h"
#include "shadow/index.h"
#include "shadow/shadow.h"

// The type of the ELF note, named "SecHeap", that holds the distance from itself to the Status.
#define SECHEAP_STATUS_NOTE_TYPE 0x53485354 // NOLINT(*-macro-to-enum): the assembler needs it too.

namespace secheap::entry {

// Every release begins its Status so. A reader goes on only if the rest is that of its own build.
struct StatusHead {
  const void *self; // It is something else in a file that is mapped, but not loaded.
  char version[24];
  uint64_t layout;
};

struct Status {
  StatusHead head;
  const Options *options;
  const Atomic<bool> *isStarted;
  const bool *ownsMalloc;
  const report::Counts *counts;
  const report::LineCounts *suppressionLines;

  const heap::Settings *settings;
  const heap::Gauges *gauges;
  const map::PageMap *pageMap;
  const Atomic<size_t> *metadataBytes;
  const defences::SweepCounts *sweeps;
  const bool *hasLeftServer;

  const shadow::StandingPlaces *shadow;
  const shadow::index::Geometry *geometry;
  Atomic<map::other::Span *> *const *leaves;
  const void *fullPage;
};

// Tells apart most builds that share a version, such as those between two releases.
constexpr uint64_t statusLayout() {
  constexpr const char *kOptionNames =
#define SECHEAP_FLAG(name, ...) #name " "
#define SECHEAP_NUMBER(name, ...) #name " "
#define SECHEAP_CHOICE(name, Enumeration, words, help) #name "=" words " "
#define SECHEAP_PATH(name, ...) #name "/"
#include "options/options.def"
      ;
  constexpr size_t kSizes[] = {sizeof(Status),         sizeof(Options),
                               sizeof(report::Counts), sizeof(report::LineCount),
                               sizeof(heap::Settings), sizeof(heap::Gauges),
                               sizeof(map::PageMap),   sizeof(map::SlotTable)};
  constexpr uint64_t kPrime = 0x100000001b3;
  uint64_t hash = 0;
  for (const char each : Text(kOptionNames))
    hash = (hash ^ static_cast<unsigned char>(each)) * kPrime;
  for (const size_t each : kSizes)
    hash = (hash ^ each) * kPrime;
  return hash;
}

} // namespace secheap::entry
