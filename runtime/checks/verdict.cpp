#include "checks/verdict.h"

#include "report/error.h"

namespace secheap::checks {

void judge(const Call &call, size_t access, size_t bytes) {
  using report::Kind;
  const abi::Site *site = call.facts.site;
  if (site && (site->flags & abi::kSiteUnchecked))
    return;
  const uintptr_t address = call.addressOf(access);
  report::Error error = {Kind::HeapBufferOverflow,
                         {call.name, site},
                         call.row.accesses[access].writes ? report::Access::Write
                                                          : report::Access::Read,
                         address,
                         bytes,
                         map::describe(address)};
  error.bound = call.facts.boundOf(access);
  if (site && bytes > error.bound)
    error.kind = site->bounds[access] == abi::BoundKind::Stack ? Kind::StackBufferOverflow
                                                               : Kind::GlobalBufferOverflow;
  else if (bytes <= error.place.room())
    return;
  else if (error.place.kind == map::Place::Freed)
    error.kind = Kind::HeapUseAfterFree;
  report::raise(error);
}

} // namespace secheap::checks
