#include "checks/access.h"

#include "options/options.h"
#include "report/error.h"
#include "report/stack.h"

#include <errno.h>

namespace secheap::checks {
namespace {

namespace v2 = abi::v2;

void describeJump(TextBuffer &out, const map::Place &home, uintptr_t address, size_t bytes) {
  if (address < home.start)
    out.decimal(home.start - address).add(" bytes before the start");
  else
    out.decimal(address + bytes - home.start - home.size).add(" bytes past the end");
  out.add(" of a ").decimal(home.size).add("-byte block, from which its pointer derives; ");
  out.add("check_origin=0 allows this, for code that keeps pointers outside their blocks");
}

SECHEAP_COLD void raiseWithout(unsigned helpers, const report::Error &error) {
  const int savedErrno = errno;
  report::Stack stack;
  report::captureStack(stack);
  if (stack.count > helpers) {
    stack.count -= helpers;
    for (size_t index = 0; index < stack.count; index++)
      stack.pcs[index] = stack.pcs[index + helpers];
  }
  report::raiseAt(error, stack);
  errno = savedErrno;
}

void judge(const v2::Member &access, uintptr_t origin, uintptr_t address, unsigned helpers) {
  const size_t bytes = access.shape / 2;
  const bool writes = access.shape % 2 != 0;
  const map::Place place = map::describe(address);
  const bool fits = bytes <= place.room();
  // An origin in no live block says nothing: it may be tagged, or left behind by realloc.
  const map::Place home = map::describe(origin);
  const bool jumps = home.inBlock() && home.start != place.start;
  if (fits && !(jumps && options->check_origin))
    return;

  const bool isFreed = place.kind == map::Place::Freed && !jumps;
  report::Error error = {isFreed ? report::Kind::HeapUseAfterFree
                                 : report::Kind::HeapBufferOverflow,
                         {writes ? "a store" : "a load", &access.site},
                         writes ? report::Access::Write : report::Access::Read,
                         address,
                         bytes,
                         jumps ? home : place};
  FixedText<256> detail;
  if (fits) {
    describeJump(detail, home, address, bytes);
    error.detail = detail.text();
  }
  raiseWithout(helpers, error);
}

} // namespace

void judgeGroup(const v2::Group &group, uintptr_t origin, uintptr_t pointer, unsigned helpers) {
  for (const v2::Member &access : group)
    judge(access, origin, pointer + access.offset, helpers);
}

} // namespace secheap::checks
