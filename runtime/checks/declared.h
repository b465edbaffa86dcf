// The rule for functions whose row says all that they touch.
#pragma once

#include "checks/stack_room.h"
#include "checks/verdict.h"

namespace secheap::checks {

// The length of the string of an access, looking at no more than `limit` elements.
SECHEAP_INLINE size_t lengthOf(const Call &call, size_t access, size_t limit) {
  if (call.row.accesses[access].elementSize == sizeof(wchar_t))
    return os::libc->wcsnlen(pointerTo<wchar_t>(call.addressOf(access)), limit);
  return os::libc->strnlen(pointerTo<char>(call.addressOf(access)), limit);
}

// Most strings on the heap fill their block, and then one load shows that they end within it.
template <class Char> SECHEAP_INLINE bool endsInTerminator(const Char *text, size_t fitting) {
  return fitting - 1 < (kLeastPageBytes - addressOf(text) % kLeastPageBytes) / sizeof(Char) &&
         text[fitting - 1] == 0;
}

// The bytes that an access will touch. A string is followed only within `room`: if it runs on, this
// is the least that it can be.
SECHEAP_INLINE size_t measure(const Call &call, size_t access, size_t room) {
  const Access &described = call.row.accesses[access];
  const size_t count = call.countOf(access);
  const size_t fitting = room / described.elementSize;
  switch (described.extent) {
  case Extent::Exact:
    return call.bytesOf(access, count);
  case Extent::String:
  case Extent::Format:
    if (count <= fitting)
      return 0;
    if (described.elementSize == 1 &&
        endsInTerminator(pointerTo<char>(call.addressOf(access)), fitting))
      return 0;
    return call.bytesOf(access, min(lengthOf(call, access, fitting) + 1, count));
  case Extent::Copy:
  case Extent::Appended: {
    const size_t held = described.extent == Extent::Copy ? 0 : lengthOf(call, access, fitting);
    const size_t readable = call.roomOf(1) / described.elementSize;
    return call.bytesOf(access, held + lengthOf(call, 1, min(readable, call.countOf(1))) + 1);
  }
  case Extent::AtMost:
  case Extent::Compared:
  case Extent::Unknown:
    break;
  }
  return 0;
}

SECHEAP_INLINE bool fits(const Call &call, size_t access) {
  if (access >= call.row.accessCount)
    return true;
  if (call.row.accesses[access].extent == Extent::Exact)
    return call.quicklyHolds(access, measure(call, access, 0));
  const size_t room = call.quickRoomOf(access);
  return room == map::kUnbounded || measure(call, access, room) <= room;
}

// Spelt out, so that each access folds to its own few instructions.
SECHEAP_INLINE bool allFit(const Call &call) {
  static_assert(kMostAccesses == 4);
  return fits(call, 0) && fits(call, 1) && fits(call, 2) && fits(call, 3);
}

// As allFit, for a call whose first access is an exact write that check_stack has a say in.
SECHEAP_INLINE bool fitsInFrame(const Call &call, const report::unwind::Registers &caller) {
  const uintptr_t address = call.addressOf(0);
  return !options->heap_or_stack_only && !map::tableAt(address) &&
         measure(call, 0, 0) <= min(min(roomInFrame(address, caller), quickRoomAt(address, false)),
                                    call.facts.boundOf(0)) &&
         fits(call, 1) && fits(call, 2) && fits(call, 3);
}

// These judge each access that the row describes fully. The first is for after a quick check has
// failed, and the second begins with one.
SECHEAP_COLD void judgeDeclared(const Call &call);
void judgeAll(const Call &call);

// The same, for the entry points of most rows. They are smaller for building no Call.
void judgeRow(const Row &row, const char *name, Facts facts, const uintptr_t *words);

struct Declared {
  SECHEAP_INLINE static bool plainlyPasses(const Call &call) { return allFit(call); }

  template <class Entry, class Function, class... Arguments>
  SECHEAP_INLINE static auto run(Facts facts, Function function, Arguments... arguments) {
    const uintptr_t words[] = {wordOf(arguments)...};
    if (SECHEAP_LIKELY(allFit({Entry::kRow, Entry::kName, facts, words})))
      return function(arguments...);
    return runJudged<Entry>(facts, function, arguments...);
  }

  // Reached by a tail call, so that the path above saves no registers.
  template <class Entry, class Function, class... Arguments>
  SECHEAP_COLD static auto runJudged(Facts facts, Function function, Arguments... arguments) {
    const uintptr_t words[] = {wordOf(arguments)...};
    const Call call = {Entry::kRow, Entry::kName, facts, words};
    // Under check_stack every write to the stack comes here, and from here the walk is shortest.
    if constexpr (Entry::kRow.lookups == Lookups::Any && Entry::kFamily == abi::Family::Memory &&
                  Entry::kRow.accesses[0].writes && Entry::kRow.accesses[0].extent == Extent::Exact)
      if (options->check_stack && fitsInFrame(call, report::unwind::Registers::ofCaller()))
        return function(arguments...);
    judgeDeclared(call);
    return function(arguments...);
  }
};

} // namespace secheap::checks
