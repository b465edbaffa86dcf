#include "checks/verdict.h"

#include "checks/objects.h"
#include "checks/stack_room.h"
#include "report/error.h"

namespace secheap::checks {
namespace {

// Null is how a program declines a result, and nothing is written there.
bool isRefused(uintptr_t address) {
  return options->heap_or_stack_only && address != 0 && !isOnStack(address);
}

// The shadow index may have missed a call.
bool isMisled(uintptr_t address, const map::Place &place) {
  return place.kind != map::Place::Foreign && map::otherIndex->isTrustedAbout &&
         !map::otherIndex->isTrustedAbout(address);
}

size_t roomOutsideHeap(uintptr_t address, bool isConfined) {
  if (isConfined && isRefused(address))
    return 0;
  return options->check_stack ? roomInFrame(address, report::unwind::Registers::here())
                              : map::kUnbounded;
}

size_t roomBesideObjects(uintptr_t address, bool writes, bool isConfined) {
  const size_t room = map::describe(address).room();
  return writes && room == map::kUnbounded ? roomOutsideHeap(address, isConfined) : room;
}

size_t exactRoomAt(uintptr_t address, bool writes, bool isConfined) {
  if (objectLeftBy(address, 1, writes).kind != map::Object::None)
    return 0;
  const size_t inObject = map::tableAt(address) ? 0 : map::roomAt(address);
  return min(roomBesideObjects(address, writes, isConfined),
             inObject - 1 < map::kMostPosition ? inObject : map::kUnbounded);
}

void judgeWithin(const Call &call, uintptr_t address, size_t bytes, bool writes, bool isConfined,
                 size_t bound, abi::BoundKind boundKind) {
  using report::Kind;
  const abi::Site *site = call.facts.site;
  if (site && (site->flags & abi::kSiteUnchecked))
    return;
  // A call without a site may be the runtime's own, whose frames also lie below the program's.
  if (!site && map::objectAt(address).kind == map::Object::Returned)
    map::forgetObjectAt(address);
  const size_t room = roomBesideObjects(address, writes, isConfined);
  const map::Object left =
      bytes != 0 && bytes <= bound ? objectLeftBy(address, bytes, writes) : map::Object{};
  if (bytes <= min(bound, room) && left.kind == map::Object::None)
    return;
  report::Error error = {Kind::HeapBufferOverflow,
                         {call.name, site},
                         writes ? report::Access::Write : report::Access::Read,
                         address,
                         bytes,
                         map::describe(address),
                         bound};
  FixedText<96> detail;
  if (left.kind != map::Object::None) {
    describeLeaving(error, left, address, detail);
  } else if (boundKind == abi::BoundKind::Field && bound < room) {
    error.kind = Kind::FieldOverflow;
  } else if (bytes > bound && boundKind != abi::BoundKind::Field) {
    error.kind =
        boundKind == abi::BoundKind::Stack ? Kind::StackBufferOverflow : Kind::GlobalBufferOverflow;
  } else if (error.place.kind == map::Place::Freed) {
    error.kind = Kind::HeapUseAfterFree;
  } else if (error.place.kind == map::Place::Foreign && writes && isConfined &&
             isRefused(address)) {
    error.kind = Kind::ForeignWrite;
    error.detail = "in neither the heap nor a stack, which heap_or_stack_only forbids";
  } else if (error.place.kind == map::Place::Foreign && writes && options->check_stack) {
    error.kind = Kind::StackBufferOverflow;
    error.bound = room;
    error.detail =
        detail.add("the frame's saved registers begin after ").decimal(room).add(" bytes").text();
  } else if (bytes <= error.place.room()) {
    return;
  }
  if (isMisled(address, error.place))
    return;
  report::raise(error);
}

} // namespace

SECHEAP_SEALED os::Sealed<bool> isPlain = {};
SECHEAP_SEALED os::Sealed<bool> isPlainOffStack = {};
SECHEAP_SEALED os::Sealed<bool> isShadowed = {};

size_t roomAt(uintptr_t address, bool writes, bool isConfined) {
  const size_t room = quickRoomAt(address, writes);
  const bool isExact = room - 1 < map::kMostPosition / 2 || room == map::kUnbounded;
  return SECHEAP_LIKELY(isExact) ? room : exactRoomAt(address, writes, isConfined);
}

void judge(const Call &call, size_t access, size_t bytes) {
  const size_t bound = call.facts.exactBoundOf(access);
  judgeWithin(call, call.addressOf(access), bytes, call.row.accesses[access].writes,
              call.row.confines(access), bound,
              bound == map::kUnbounded ? abi::BoundKind::None : call.facts.site->bounds[access]);
}

void judgeAt(const Call &call, uintptr_t address, size_t bytes, bool writes) {
  judgeWithin(call, address, bytes, writes, call.row.confinesAll(), map::kUnbounded,
              abi::BoundKind::None);
}

} // namespace secheap::checks
