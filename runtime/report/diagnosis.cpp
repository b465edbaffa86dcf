#include "report/diagnosis.h"

#include "map/freed_large.h"
#include "os/memory.h"
#include "report/hash.h"
#include "report/steps.h"

namespace secheap::report {
namespace {

using map::Place;

constexpr size_t kStep = 8;           // Every block starts at a multiple of this.
constexpr size_t kReach = 8 * kKiB;   // How far from a stray access a block still counts as near.
constexpr size_t kShortUnderrun = 32; // The same, where another block's slot explains the access.

Subject liveAfter(uintptr_t address, size_t reach) {
  for (uintptr_t at = alignDown(address, kStep) + kStep; at - address <= reach; at += kStep)
    if (const Place place = map::describe(at); place.kind == Place::Live && place.start > address)
      return {Subject::Live, place.start, place.size};
  return {};
}

Subject liveBefore(uintptr_t address) {
  for (size_t back = 1; back <= kReach; back += kStep)
    if (const Place place = map::describe(address - back);
        place.kind == Place::Live && place.start + place.size <= address)
      return {Subject::Live, place.start, place.size};
  return {};
}

Subject nearestLive(uintptr_t address) {
  const Subject before = liveBefore(address);
  const Subject after = liveAfter(
      address, before.state == Subject::None ? kReach : address - (before.start + before.size));
  return after.state == Subject::None ? before : after;
}

Subject subjectOf(const Error &error) {
  const Place &place = error.place;
  if (place.kind == Place::Live)
    return {Subject::Live, place.start, place.size};
  if (place.kind == Place::Unused ||
      (place.kind == Place::Foreign && isFault(error) && isOverflow(error.kind)))
    return nearestLive(error.address);
  if (place.kind == Place::Foreign && error.kind != Kind::HeapUseAfterFree &&
      error.kind != Kind::DoubleFree)
    return {};
  if (map::FreedLarge freed;
      map::findFreedLarge(error.address, freed) && (place.start == 0 || place.start == freed.start))
    return {Subject::Freed, freed.start, freed.size};
  return {Subject::Freed, place.start, 0};
}

TextBuffer &bytes(TextBuffer &out, size_t count) {
  return out.decimal(count).add(count == 1 ? " byte" : " bytes");
}

TextBuffer &sized(TextBuffer &out, const Subject &block) {
  return out.add("a ").decimal(block.size).add("-byte block");
}

void describeDistance(TextBuffer &out, const Error &error, const Subject &block) {
  const size_t offset = error.address - block.start;
  const size_t end = saturatingAdd(offset, max<size_t>(error.size, 1));
  if (error.address < block.start)
    bytes(out, block.start - error.address).add(" before the start of ");
  else if (error.access == Access::Free || end <= block.size)
    bytes(out, offset).add(" from the start of ");
  else
    bytes(out, end - block.size).add(" past the end of ");
  sized(out, block);
}

void describeFreed(TextBuffer &out, const Error &error, const Subject &block) {
  out.add("inside a freed block");
  if (block.size != 0)
    bytes(out.add(" of "), block.size);
  if (block.start != 0 && block.start != error.address)
    bytes(out.add(", "), error.address - block.start).add(" from its start");
}

// An access just before one block lands in the slot of another. Either may be the one meant.
Subject nearerNext(const Error &error, const Subject &block) {
  const uintptr_t edge = block.start + (block.state == Subject::Live ? block.size : 0);
  return error.address <= edge
             ? Subject{}
             : liveAfter(error.address, min(error.address - edge, kShortUnderrun));
}

Excess excessOver(const Error &error, const Subject &block) {
  const uintptr_t end = saturatingAdd(error.address, max<size_t>(error.size, 1));
  return Excess::beforeStart(block.start - min(block.start, error.address))
      .with(Excess::pastEnd(end - min(end, block.start + block.size)));
}

void describePlace(TextBuffer &out, const Error &error, const Subject &block) {
  if (block.state == Subject::None) {
    out.add(error.place.kind == Place::Foreign ? "not a block of the heap"
                                               : "in no block of the heap");
  } else if (block.state == Subject::Live && error.place.kind != Place::Live) {
    describeDistance(out.add("in no block of the heap, "), error, block);
  } else {
    (block.state == Subject::Freed ? describeFreed : describeDistance)(out, error, block);
    if (const Subject next = nearerNext(error, block); next.state == Subject::Live)
      describeDistance(out.add(", and "), error, next);
  }
}

void describeDamage(TextBuffer &out, const Error &error, const Subject &block) {
  if (!error.detail.empty()) {
    out.add("WRITE at ").hex(error.address).add(": ").add(error.detail);
  } else if (error.place.kind == Place::Live) {
    out.add(error.address < block.start ? "WRITE before the start of " : "WRITE past the end of ");
    sized(out, block).add(" at ").hex(block.start);
    out.add(", found by its damaged canary");
  } else {
    out.add("WRITE at ").hex(error.address);
    out.add(": inside a freed block, found by its changed bytes");
  }
}

void describeAccess(TextBuffer &out, const Error &error, const Subject &block) {
  if (error.access == Access::Free) {
    out.add("FREE of ");
  } else {
    out.add(error.access == Access::Read ? "READ" : "WRITE");
    if (error.size != 0) // A fault does not tell its size.
      bytes(out.add(" of "), error.size);
    out.add(" at ");
  }
  out.hex(error.address).add(": ");

  if (!error.detail.empty())
    out.add(error.detail);
  else if (error.kind == Kind::StackBufferOverflow)
    bytes(out, error.size - error.bound).add(" past the end of a stack object");
  else if (error.kind == Kind::GlobalBufferOverflow)
    bytes(out, error.size - error.bound).add(" past the end of a global object");
  else if (error.kind == Kind::FieldOverflow)
    bytes(out, error.size - error.bound).add(" past the end of an array member");
  else if (error.kind == Kind::ForeignWrite)
    out.add("neither in the heap nor on the stack, as heap_or_stack_only demands");
  else if (error.kind == Kind::DoubleFree)
    out.add("the block was already freed");
  else
    describePlace(out, error, block);
}

} // namespace

Diagnosis diagnose(const Error &error, const Stack &stack) {
  static char storage[512];
  static Origins origins;
  const Subject block = subjectOf(error);
  TextBuffer words(storage, sizeof storage);
  if (error.access == Access::None)
    (error.address != 0 ? words.add("At ").hex(error.address).add(": ") : words).add(error.detail);
  else
    (error.access == Access::PastWrite ? describeDamage : describeAccess)(words, error, block);
  origins.allocated.count = origins.freed.count = 0;
  if (block.state != Subject::None)
    originsOf(block.start != 0 ? block.start : error.address, origins);
  SECHEAP_BULKY static char placeStorage[kPlaceBytes];
  TextBuffer place(placeStorage, sizeof placeStorage);
  Steps(error, stack).writePlace(place);
  return {error, stack, origins, block, excessOf(error), place.text(), words.text()};
}

uint64_t Diagnosis::id() const {
  const uint64_t hash = mixIn(static_cast<uint64_t>(error.kind), nameOf(error.access));
  return mixIn(mixIn(hash, error.caller.function), place);
}

Excess excessOf(const Error &error) {
  if (!isOverflow(error.kind) || !Excess().covers(error.excess))
    return error.excess;
  if (error.kind != Kind::HeapBufferOverflow)
    return Excess::pastEnd(error.size - error.bound);
  const Subject block =
      error.place.kind == Place::Live ? subjectOf(error) : nearestLive(error.address);
  if (block.state != Subject::Live)
    return Excess::any();
  const Subject next = nearerNext(error, block);
  const Excess excess = excessOver(error, next.state == Subject::Live ? next : block);
  if (!isFault(error))
    return excess;
  // Where a stray access first meets a guard is chance, and so is the block that is nearest.
  const size_t pages = alignUp(max(excess.before, excess.past), os::pageSize());
  return {pages, pages};
}

Frame frameOfSite(const abi::Site *site) {
  Frame frame = {};
  if (!site)
    return frame;
  const auto textAt = [site](int32_t offset) -> Text {
    return offset == 0 ? "" : reinterpret_cast<const char *>(site) + offset;
  };
  frame.function = textAt(site->function);
  frame.file = textAt(site->file);
  frame.line = site->line;
  return frame;
}

} // namespace secheap::report
