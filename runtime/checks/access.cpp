#include "checks/access.h"

#include "base/kept_errno.h"
#include "checks/objects.h"
#include "checks/strays.h"
#include "options/options.h"
#include "report/stack.h"

namespace secheap::checks {
namespace {

namespace v2 = abi::v2;
using map::Object;
using map::Place;
using report::Kind;

constexpr unsigned kHelpers = 1; // The frames between the program and the runtime.

SECHEAP_COLD void raiseBeyondHelper(const report::Error &error) {
  const KeptErrno kept;
  report::Stack stack;
  report::captureStack(stack);
  if (stack.count > kHelpers) {
    stack.count -= kHelpers;
    for (size_t index = 0; index < stack.count; index++)
      stack.pcs[index] = stack.pcs[index + kHelpers];
  }
  report::raiseAt(error, stack);
}

class Access {
public:
  Access(const v2::Member &access, uintptr_t pointer)
      : member(access), address(pointer + access.offset), bytes(access.shape / 2),
        writes(access.shape % 2 != 0) {}

  SECHEAP_NOINLINE void judge(uintptr_t origin) const {
    if (member.use() == v2::Use::Kept)
      return judgeKept(origin);
    const Place place = map::describe(address);
    if (member.use() == v2::Use::Reference) {
      // It may well be the end of an array, and the callee may use no byte of it.
      if (place.kind == Place::Freed && map::describeBlock(origin).kind == Place::Freed)
        raiseBeyondHelper(errorOf(Kind::HeapUseAfterFree, place));
      return;
    }
    if (jumpsFromBlock(origin, place) || jumpsFromObject(origin) ||
        member.use() == v2::Use::Argument)
      return;
    if (bytes > place.room()) {
      const bool isFreed = place.kind == Place::Freed;
      raiseBeyondHelper(
          errorOf(isFreed ? Kind::HeapUseAfterFree : Kind::HeapBufferOverflow, place));
    } else if (const Object object = objectLeftBy(address, bytes, writes, kHelpers);
               object.kind != Object::None && !mayBeScan()) {
      reportLeaving(object, address);
    }
  }

  void judgeWithin(Range bounds) const {
    const abi::BoundKind kind = member.site.bounds[0];
    if (address - bounds.low <= bounds.bytes() && bytes <= bounds.high - address)
      return;
    if (member.use() == v2::Use::Kept)
      return noteStray(address);
    if (kind == abi::BoundKind::Field && !options->check_fields)
      return;
    report::Error error = errorOf({}, map::describe(address));
    FixedText<96> words;
    describeLeaving(error, kind, bounds, words);
    raiseBeyondHelper(error);
  }

  // Most that come here have only gone back from a pointer into a stack or global object, whose
  // start the inline check does not know.
  SECHEAP_INLINE bool plainlyStaysWith(uintptr_t origin) const {
    const map::Probe home(origin);
    const map::Probe own(address);
    return own.holds(bytes) && home.holds(0) && own.table == home.table &&
           own.state == home.state && member.use() != v2::Use::Kept;
  }

private:
  report::Error errorOf(Kind kind, const Place &place) const {
    const char *plain = writes ? "a store" : "a load";
    return {kind,
            {member.use() == v2::Use::Plain ? plain : "a call", &member.site},
            writes ? report::Access::Write : report::Access::Read,
            address,
            bytes,
            place};
  }

  // A conservative collector reads every word of the stacks and the globals.
  bool mayBeScan() const { return !writes && bytes == sizeof address && address % bytes == 0; }

  // Any pointer but the start of an object may be a stray that has landed there by chance.
  static bool isHeldTo(uintptr_t origin, bool isStart) {
    return options->check_origin && (options->check_any_origin || (isStart && !mayBeStray(origin)));
  }

  void judgeKept(uintptr_t origin) const {
    const Place home = map::describeBlock(origin);
    const Object object = map::objectAt(origin);
    const Object own = map::objectAt(address);
    const bool stays = home.inBlock() ? address - home.start <= home.size
                                      : home.kind == Place::Foreign && own.end == object.end &&
                                            map::describeBlock(address).kind == Place::Foreign;
    if (!stays)
      noteStray(address);
  }

  // Only a lead proves a start: an array that has served as a stack has holes in its record.
  bool liesBefore(const Object &home, uintptr_t origin) const {
    if (const Object own = map::objectAt(address); own.end == home.end && !own.isBefore)
      return false;
    const uintptr_t start = map::startOfObject(origin, home.end);
    return address < start && map::objectAt(start - map::kGranule).isBefore;
  }

  // These two report it if so.
  bool jumpsFromBlock(uintptr_t origin, const Place &place) const {
    // An origin in no live block says nothing: it may be tagged, or left behind by realloc.
    const Place home = map::describeBlock(origin);
    if (!home.inBlock() || home.start == map::describeBlock(address).start)
      return false;
    const bool fits = bytes <= place.room();
    if (fits ? !isHeldTo(origin, home.offset == 0) : home.offset != 0 && place.kind == Place::Freed)
      return false;
    report::Error error = errorOf(Kind::HeapBufferOverflow, home);
    error.excess = address < home.start
                       ? report::Excess::beforeStart(home.start - address)
                       : report::Excess::pastEnd(address + bytes - home.start - home.size);
    FixedText<256> words;
    if (fits) {
      if (address < home.start)
        words.decimal(error.excess.before).add(" bytes before the start");
      else
        words.decimal(error.excess.past).add(" bytes past the end");
      words.add(" of a ").decimal(home.size).add("-byte block, from which its pointer derives; ");
      words.add("check_origin=0 allows this, for code that keeps pointers outside their blocks");
      error.detail = words.text();
    }
    raiseBeyondHelper(error);
    return true;
  }

  bool jumpsFromObject(uintptr_t origin) const {
    const Object home = map::objectAt(origin);
    if (home.kind == Object::Unwritten)
      map::forgetObjectAt(origin);
    if (home.kind < Object::Stack || home.isBefore || origin > home.end)
      return false;
    if (address >= origin ? address + bytes <= home.end : !liesBefore(home, origin))
      return false;
    const bool isStart = map::startsObject(origin, home.end);
    if (!isHeldTo(origin, isStart) || (mayBeScan() && (!isStart || origin == address)) ||
        objectLeftBy(origin, SIZE_MAX, writes).kind == Object::None)
      return false;
    reportLeaving(home, origin);
    return true;
  }

  SECHEAP_COLD void reportLeaving(const Object &object, uintptr_t inside) const {
    report::Error error = errorOf({}, {});
    FixedText<96> words;
    describeLeaving(error, object, inside, words);
    raiseBeyondHelper(error);
  }

  const v2::Member &member;
  uintptr_t address;
  size_t bytes;
  bool writes;
};

} // namespace

void judgeGroup(const v2::Group &group, uintptr_t origin, uintptr_t pointer,
                const report::unwind::Registers &caller) {
  if (const map::Probe home(origin); home.state == map::kReturned && home.table->holdsObjects)
    forgetIfInUse(origin, caller, kHelpers);
  for (const v2::Member &member : group)
    if (const Access access(member, pointer); !access.plainlyStaysWith(origin))
      access.judge(origin);
}

void judgeGroupWithin(const v2::Group &group, Range bounds, uintptr_t pointer) {
  for (const v2::Member &member : group)
    Access(member, pointer).judgeWithin(bounds);
}

} // namespace secheap::checks
