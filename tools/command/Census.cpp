// Both walks follow the maps from addresses to records, which have a fixed depth and are never
// unmapped. The heap's lists could be reordered under a reader that takes no lock.
#include "Census.h"

#include "heap/guards.h"
#include "heap/slab.h"
#include "shadow/entry.h"

#include <unordered_set>
#include <utility>

#include <unistd.h>

namespace secheap::command {
namespace {

class HeapCensus {
public:
  HeapCensus(const LiveRuntime &Runtime, entry::Figures &Into)
      : Process(Runtime.memory()), Map(Runtime.status().pageMap), Found(Into) {}

  void countAll() {
    Found.liveBlocks = Found.liveBytes = Found.largeBlocks = Found.slabBytes = 0;
    Found.slabPages = Found.guardPages = 0;
    for (const Atomic<uintptr_t> &Leaf : Process.array(&Map->root[0], map::kRootEntries))
      if (Leaf.value != 0)
        countLeaf(pointerTo<const map::Row>(addressOf(Map) + Leaf.value));
  }

  size_t HeldBytes = 0;

private:
  void countLeaf(const map::Row *Leaf) {
    for (const map::Row &Row : Process.array(Leaf, map::kLeafRows)) {
      const uintptr_t Table =
          addressOf(&Map->foreign) + static_cast<uintptr_t>(Row.table.value) * sizeof(map::State);
      // A table's rows are neighbours. Those within the map stand for chunks that hold no slot.
      if (std::exchange(LastTable, Table) != Table &&
          Table - addressOf(Map) >= sizeof(map::PageMap))
        countTable(pointerTo<map::SlotTable>(Table));
    }
  }

  void countTable(map::SlotTable *Remote) {
    const map::SlotTable Table = Process.read(Remote);
    if (Process.flag(&Remote->holdsObjects))
      return;
    if (!Table.isSlab()) {
      Found.largeBlocks += countSlot(Table, 0, Table.stateZero.value);
      return;
    }
    size_t Index = 0;
    for (const map::State State :
         Process.array(reinterpret_cast<const map::State *>(Remote + 1), Table.slotCount))
      countSlot(Table, Index++, State);
    countRun(Process.read(&heap::Slab::of(*Remote).run), !Process.flag(&Remote->isInaccessible));
  }

  /// Whether the slot holds a block.
  bool countSlot(const map::SlotTable &Table, size_t Index, map::State State) {
    const size_t SlotSize = Table.slotSize.value;
    if (map::awaitsSweep(State))
      HeldBytes += SlotSize;
    if (!map::isLive(State) && State != map::kCarved)
      return false;
    // The header may be older than the state. A carved block's size is not in its table at all.
    const size_t Size = Table.origin.value + State - Table.startOf(Index);
    Found.liveBlocks++;
    Found.liveBytes += State == map::kCarved ? SlotSize : std::min(Size, SlotSize);
    return true;
  }

  void countRun(const heap::Run *Remote, bool HoldsData) {
    const heap::Run Run = Process.read(Remote);
    const size_t Pages = Run.bytes / PageSize;
    if (Pages > heap::kMostSlabPages)
      throw Process.damage();
    Found.slabBytes += Run.bytes;
    for (size_t Page = 0; HoldsData && Page < Pages; Page++, Found.slabPages++)
      Found.guardPages += Run.isGuard(Page) && stillGuards(Run.base + Page * PageSize);
  }

  /// One that was made by mprotect may have been thinned out. A marker shows in no mapping, but
  /// fails a read.
  bool stillGuards(uintptr_t Page) const {
    char Byte = 0;
    return Found.missingGuards == 0 || !Process.permits(Page, 'r') ||
           (Found.hasMarkers && !Process.tryRead(Page, &Byte, 1));
  }

  const Memory &Process;
  const map::PageMap *Map;
  entry::Figures &Found;
  const size_t PageSize = sysconf(_SC_PAGESIZE);
  uintptr_t LastTable = 0;
};

void countEntries(const Memory &Process, const shadow::index::EntryPage *Page, uintptr_t Low,
                  entry::Figures &Into) {
  using namespace shadow::index;
  Into.metadataBytes += sizeof(EntryPage) + sizeof(Margin);
  const EntryPage Copy = Process.read(Page);
  for (size_t Index = 0; Index < kPageEntries; Index++) {
    const Entry First = Copy.entries[Index].value;
    if (!(First & kStarts))
      continue;
    const uintptr_t Start = Low + Index * kGranule + (First & kStartsMidway);
    const Block Big = mayBeBig(First) ? decodeBig(Process.read(&recordAt(*Page, Start))) : Block{};
    Into.liveBlocks++;
    Into.liveBytes += Big.start == Start ? Big.size : decodeSmall(Start, First).size;
  }
}

} // namespace

void countHeap(const LiveRuntime &Runtime, entry::Figures &Into) {
  const Memory &Process = Runtime.memory();
  const entry::Status &Status = Runtime.status();
  const heap::Gauges Gauges = Process.read(Status.gauges);
  Into.idleBytes = Gauges.idleRunBytes.value + Gauges.cachedLargeBytes.value;
  Into.mappedBytes = Gauges.mappedBytes.value;
  Into.metadataBytes = Process.read(Status.metadataBytes).value;
  Into.markers = Gauges.markers.value;
  Into.fences = Gauges.fences.value + Gauges.inheritedFences.value;
  Into.missingGuards = Gauges.missingGuards.value;

  heap::Settings Chosen = {};
  Chosen.hasMarkers = Process.flag(&Status.settings->hasMarkers);
  Chosen.mostMappings = Process.read(&Status.settings->mostMappings);
  Chosen.demands.leadsSmall = Process.flag(&Status.settings->demands.leadsSmall);
  Into.hasMarkers = Chosen.hasMarkers;
  Into.mostFences = heap::mostFences(Chosen);
  Into.mostLarge = heap::mostLargeMappings(Chosen);
  Into.padding = heap::paddedSize(0, Chosen);

  HeapCensus Census(Runtime, Into);
  Census.countAll();
  if (Process.flag(&Status.settings->demands.holdsAddresses)) {
    defences::SweepCounts Sweeps = Process.read(Status.sweeps);
    Sweeps.heldBytes = Census.HeldBytes;
    Into.setSweeps(Sweeps);
  }
}

void countIndex(const LiveRuntime &Runtime, entry::Figures &Into) {
  const Memory &Process = Runtime.memory();
  const auto Leaves = Process.array(Process.read(Runtime.status().leaves), map::kRootEntries);
  std::unordered_set<const void *> Seen = {nullptr};
  for (size_t Number = 0; Number < Leaves.size(); Number++) {
    if (!Seen.insert(Leaves[Number].value).second)
      continue;
    uintptr_t Low = Number << map::kLeafShift;
    for (const map::other::Span &Span : Process.array(Leaves[Number].value, map::kLeafRows)) {
      const auto *Page = shadow::index::Span::State{Span.word.value}.page();
      if (Page && Page != Runtime.status().fullPage)
        countEntries(Process, Page, Low, Into);
      Low += map::kChunkSize;
    }
  }
}

} // namespace secheap::command
