#include "checks/verdict.h"

#include "report/error.h"

namespace secheap::checks {
namespace {

void judgeWithin(const Call &call, uintptr_t address, size_t bytes, bool writes, size_t bound,
                 abi::BoundKind boundKind) {
  using report::Kind;
  const abi::Site *site = call.facts.site;
  if (site && (site->flags & abi::kSiteUnchecked))
    return;
  report::Error error = {Kind::HeapBufferOverflow,
                         {call.name, site},
                         writes ? report::Access::Write : report::Access::Read,
                         address,
                         bytes,
                         map::describe(address),
                         bound};
  if (bytes > bound)
    error.kind =
        boundKind == abi::BoundKind::Stack ? Kind::StackBufferOverflow : Kind::GlobalBufferOverflow;
  else if (bytes <= error.place.room())
    return;
  else if (error.place.kind == map::Place::Freed)
    error.kind = Kind::HeapUseAfterFree;
  report::raise(error);
}

} // namespace

size_t exactRoomAt(uintptr_t address, bool /*writes*/) { return map::describe(address).room(); }

void judge(const Call &call, size_t access, size_t bytes) {
  const size_t bound = call.facts.boundOf(access);
  judgeWithin(call, call.addressOf(access), bytes, call.row.accesses[access].writes, bound,
              bound == map::kUnbounded ? abi::BoundKind::None : call.facts.site->bounds[access]);
}

void judgeAt(const Call &call, uintptr_t address, size_t bytes, bool writes) {
  judgeWithin(call, address, bytes, writes, map::kUnbounded, abi::BoundKind::None);
}

} // namespace secheap::checks
