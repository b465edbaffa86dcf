#include "map/objects.h"

#include "map/metadata.h"
#include "os/futex.h"

namespace secheap::map {
namespace {

struct ObjectTable {
  Range globals; // No stack object is recorded here.
  size_t globalCount;
  ObjectTable *nextSpare;
  SlotTable table; // The states follow, unless one global covers the table's chunks.

  static ObjectTable &of(SlotTable &table) {
    return *pointerTo<ObjectTable>(addressOf(&table) - offsetof(ObjectTable, table));
  }

  void setGlobals(Range span) {
    globals = span;
    table.stackBytes.store(span.bytes() == 0 ? kChunkSize : 0);
  }
};

bool isRecordedStack(const Probe &probe, uintptr_t address) {
  return probe.table->holdsObjects && !ObjectTable::of(*probe.table).globals.holds(address);
}

constexpr size_t kGranules = kChunkSize / kGranule;
constexpr size_t kTableBytes = sizeof(ObjectTable) + kGranules * sizeof(State);

os::Lock lock;
ObjectTable *spares[2]; // By whether they have states.
Range unused;

// The holder may be the very code that a signal has interrupted, or a thread that a fork has left
// behind.
bool locksComeFree() {
  constexpr unsigned kSpins = 1 << 16;
  for (unsigned spin = 0; spin < kSpins; spin++, os::relax())
    if (!lock.isTaken() && !isRootLocked() && !isMetadataLocked())
      return true;
  return false;
}

// The caller of these four holds the lock. Tables come in batches, so that a program which has
// forbidden itself all system calls can still go two megabytes deep.
ObjectTable *takeUnused() {
  constexpr size_t kBatchBytes = 36 * kTableBytes;
  if (unused.bytes() == 0)
    if (const uintptr_t batch = addressOf(allocateMetadataBytes(kBatchBytes)))
      unused = {batch, batch + kBatchBytes};
  return unused.bytes() != 0 ? pointerTo<ObjectTable>(unused.high -= kTableBytes) : nullptr;
}

ObjectTable *takeTable(bool hasStates) {
  ObjectTable *made = spares[hasStates];
  if (made) {
    spares[hasStates] = made->nextSpare;
    if (hasStates)
      fillStates(granulesOf(made->table), kGranules, kUnwritten);
  } else {
    made = hasStates ? takeUnused() : allocateMetadata<ObjectTable>();
  }
  if (made) {
    made->setGlobals({});
    made->globalCount = 0;
    made->table.holdsObjects = true;
    made->table.slotSize.store(hasStates ? kGranule : 0);
  }
  return made;
}

void giveTable(SlotTable &table) {
  ObjectTable *&first = spares[table.slotSize.load() != 0];
  ObjectTable::of(table).nextSpare = first;
  first = &ObjectTable::of(table);
}

// False if the chunk cannot have granules.
bool coverChunk(uintptr_t address) {
  const uintptr_t chunk = alignDown(address, kChunkSize);
  if (const Probe probe(address); !probe.isForeign())
    return probe.table->holdsObjects && probe.magic != 0;
  ObjectTable *made = cover(chunk, kChunkSize) ? takeTable(true) : nullptr;
  if (!made)
    return false;
  made->table.origin.store(chunk - kGranule);
  made->table.first.store(chunk - kGranule);
  assign(chunk, kChunkSize, &made->table);
  return true;
}

// For whole granules of a chunk that has them.
void fill(Range granules, State state) {
  fillStates(granulesOf(*Probe(granules.low).table) + granules.low % kChunkSize / kGranule,
             granules.bytes() / kGranule, state);
}

// Visits the part of the range in each chunk.
template <class Visit> void forEachPart(Range range, Visit visit) {
  for (uintptr_t at = range.low; at < range.high; at = alignUp(at + 1, kChunkSize))
    visit(Range{at, min(alignUp(at + 1, kChunkSize), range.high)});
}

Range granulesOfGlobal(uintptr_t start, size_t bytes) {
  return bytes < kMostPosition ? Range{start - kLeadBytes, alignUp(start + bytes + 1, kGranule)}
                               : Range{};
}

// These need one state between them.
Range wholeChunksIn(Range granules) {
  const Range chunks = {alignUp(granules.low + kLeadBytes, kChunkSize),
                        alignDown(granules.high, kChunkSize)};
  return chunks.low < chunks.high ? chunks : Range{};
}

void addWholeChunks(Range chunks, uintptr_t start, size_t bytes) {
  ObjectTable *made = cover(chunks.low, chunks.bytes()) ? takeTable(false) : nullptr;
  if (!made)
    return;
  forEachPart(chunks, [](Range chunk) {
    if (const Probe probe(chunk.low); probe.table->holdsObjects && probe.magic != 0)
      giveTable(*probe.table); // A stack was here.
  });
  made->setGlobals(chunks);
  made->table.origin.store(start - kLeastLive);
  made->table.first.store(start);
  made->table.stateZero.store(static_cast<State>(bytes + kLeastLive));
  assign(chunks.low, chunks.bytes(), &made->table);
}

void addGranules(Range part, uintptr_t start, uintptr_t end) {
  ObjectTable &owner = ObjectTable::of(*Probe(part.low).table);
  const Range old = owner.globalCount++ == 0 ? Range{part.low, part.low} : owner.globals;
  // What a stack has left between them would pass for certain.
  for (const Range gap : {Range{old.high, part.low}, Range{part.high, old.low}})
    if (gap.low < gap.high)
      fill(gap, kForeign);
  owner.setGlobals({min(old.low, part.low), max(old.high, part.high)});
  fill(part, stateFor(part.low, end));
  if (part.low < start)
    fill({part.low, min(start, part.high)}, kLead);
}

} // namespace

void recordOnStack(Range granules, uintptr_t end, State state) {
  forEachPart(granules, [&](Range part) {
    if (const Probe probe(part.low);
        isRecordedStack(probe, part.low) && isRecordedStack(probe, part.high - 1))
      fill(part, end != 0 ? stateFor(part.low, end) : state);
  });
}

void coverStack(uintptr_t address) {
  if (!Probe(address).isForeign() || !locksComeFree())
    return;
  const os::Locked locked(lock);
  coverChunk(address);
}

void addGlobal(uintptr_t start, size_t bytes) {
  if (!locksComeFree())
    return;
  const os::Locked locked(lock);
  const Range granules = granulesOfGlobal(start, bytes);
  const Range chunks = wholeChunksIn(granules);
  if (chunks.bytes() != 0)
    addWholeChunks(chunks, start, bytes);
  forEachPart(granules, [&](Range part) {
    if (!chunks.holds(part.low) && coverChunk(part.low))
      addGranules(part, start, start + bytes);
  });
}

void removeGlobal(uintptr_t start, size_t bytes) {
  // A record that stayed would be held against whatever is mapped here next.
  const bool mayLock = locksComeFree();
  if (mayLock)
    lock.lock();
  forEachPart(granulesOfGlobal(start, bytes), [&](Range part) {
    const Probe probe(part.low);
    if (!probe.table->holdsObjects || isRecordedStack(probe, part.low))
      return;
    ObjectTable &owner = ObjectTable::of(*probe.table);
    if (probe.magic == 0) {
      assign(owner.globals.low, owner.globals.bytes(), nullptr);
      giveTable(owner.table);
    } else if (probe.state == (part.low < start ? kLead : stateFor(part.low, start + bytes))) {
      fill(part, kForeign);
      if (--owner.globalCount == 0)
        owner.setGlobals({});
    }
  });
  if (mayLock)
    lock.unlock();
}

Object objectAt(uintptr_t address) {
  for (uintptr_t at = address; isInReach(at) && at <= address + kLeadBytes; at += kGranule) {
    const Probe probe(at);
    if (!probe.table->holdsObjects || (probe.state == kForeign && at == address))
      return {};
    if (isLive(probe.state))
      return {isRecordedStack(probe, at) ? Object::Stack : Object::Global, at != address,
              at + probe.state - probe.position};
    if (probe.state != kLead)
      return {probe.state == kReturned && at == address ? Object::Returned : Object::Unwritten};
  }
  return {isInReach(address) ? Object::Unwritten : Object::None};
}

bool startsObject(uintptr_t address, uintptr_t end) {
  if (address % kGranule != 0)
    return false;
  const Object before = objectAt(address - kGranule);
  return before.isBefore || before.end != end;
}

uintptr_t startOfObject(uintptr_t address, uintptr_t end) {
  uintptr_t at = alignDown(address, kGranule);
  while (objectAt(at).isBefore)
    at += kGranule;
  while (!startsObject(at, end))
    at -= kGranule;
  return at;
}

void forgetObjectAt(uintptr_t address) {
  constexpr size_t kSpan = 4 * kKiB;
  const Probe probe(address);
  if (!probe.table->holdsObjects || probe.magic == 0 || probe.state == kForeign)
    return;
  // If the stack is another thread's, this may undo a new record, which only loses a check.
  const size_t own = address % kSpan / kGranule;
  Atomic<State> *states = probe.record - own;
  const bool isNew = probe.state == kUnwritten;
  for (size_t index = isNew ? 0 : own; index < kSpan / kGranule; index++) {
    if (states[index].load() == probe.state)
      states[index].store(kForeign);
    else if (!isNew)
      break;
  }
}

void visitObjectLock(os::LockVisitor visit) { visit(lock); }

} // namespace secheap::map
