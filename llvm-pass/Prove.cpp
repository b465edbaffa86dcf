#include "Prove.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/ConstantRange.h"

using namespace llvm;

namespace secheap {

static constexpr uint64_t Unlimited = UINT64_MAX;

namespace {
struct ByteRange {
  uint64_t Least;
  uint64_t Most;
};
} // namespace

/// The values that an access's count may have, in bytes.
static ByteRange countedBytes(const KnownCall &Known, const abi::Access &Access,
                              const ObjectFinder &Objects) {
  if (!Access.count.exists())
    return {0, Unlimited};
  uint64_t Scale = uint64_t{Access.count.factor} * Access.elementSize;
  ByteRange Bytes{Scale, Scale};
  for (int8_t Index : {Access.count.argument, Access.count.times}) {
    if (Index == abi::kNoArgument)
      continue;
    Value *Factor = Objects.resolve(Known.argument(Index));
    if (!Factor->getType()->isIntegerTy())
      return {0, Unlimited};
    ConstantRange Range = computeConstantRange(Factor, /*ForSigned=*/false);
    // A negative int may reach libc as a huge size or as an error.
    if (!Range.isAllNonNegative() && Range.getBitWidth() < 64)
      return {0, Unlimited};
    Bytes.Least = SaturatingMultiply(Bytes.Least, Range.getUnsignedMin().getLimitedValue());
    Bytes.Most = SaturatingMultiply(Bytes.Most, Range.getUnsignedMax().getLimitedValue());
  }
  return Bytes;
}

/// Whether a printf format uses its arguments only as values, never as buffers.
static bool followsNoPointer(StringRef Format) {
  for (size_t At = Format.find('%'); At != StringRef::npos; At = Format.find('%', At + 1)) {
    At = Format.find_first_not_of("0123456789$#-+ '.*hlLqjzt", At + 1);
    if (At == StringRef::npos || !StringRef("%diouxXeEfFgGaAcp").contains(Format[At]))
      return false;
  }
  return true;
}

/// Only printf's formats are understood here; scanf's conversions all write through pointers.
static bool isPrintf(const Row &Info) { return StringRef(Info.Name).contains("printf"); }

/// The most bytes that an access can touch.
static uint64_t mostBytes(const KnownCall &Known, const abi::Access &Access,
                          const ObjectFinder &Objects) {
  auto TextOf = [&](const abi::Access &Of) {
    return Of.elementSize == 1 ? Objects.constantString(Known.argument(Of.pointer)) : std::nullopt;
  };
  switch (Access.extent) {
  case abi::Extent::Exact:
  case abi::Extent::AtMost:
  case abi::Extent::Compared:
    return countedBytes(Known, Access, Objects).Most;
  case abi::Extent::String: {
    std::optional<StringRef> Text = TextOf(Access);
    return std::min(countedBytes(Known, Access, Objects).Most,
                    Text ? uint64_t{Text->size()} + 1 : Unlimited);
  }
  case abi::Extent::Copy: {
    std::optional<StringRef> Text = TextOf(Known.Info->Accesses[1]);
    return Text ? Text->size() + 1 : Unlimited;
  }
  case abi::Extent::Format: {
    std::optional<StringRef> Text = TextOf(Access);
    return Text && isPrintf(*Known.Info) && followsNoPointer(*Text) ? Text->size() + 1 : Unlimited;
  }
  case abi::Extent::Appended:
  case abi::Extent::Unknown:
    return Unlimited;
  }
  llvm_unreachable("unknown extent");
}

static std::optional<uint64_t> staticRoom(Value *Pointer, const ObjectFinder &Objects) {
  std::optional<StaticObject> Object = Objects.findStatic(Pointer);
  return Object ? Object->constantRoom() : std::nullopt;
}

std::optional<StaticObject> fieldAtRisk(const KnownCall &Known, const abi::Access &Access,
                                        const ObjectFinder &Objects) {
  if (!Access.writes)
    return std::nullopt;
  Value *Pointer = Known.argument(Access.pointer);
  std::optional<StaticObject> Field = Objects.findField(Pointer);
  std::optional<uint64_t> Room = Field ? Field->constantRoom() : std::nullopt;
  // A structure may be laid over a smaller object, whose end then comes first.
  if (Room && (mostBytes(Known, Access, Objects) <= *Room ||
               staticRoom(Pointer, Objects).value_or(Unlimited) < *Room))
    return std::nullopt;
  return Field;
}

bool isProvenSafe(const KnownCall &Known, const ObjectFinder &Objects) {
  const std::vector<abi::Access> &Accesses = Known.Info->Accesses;
  // A row without accesses leaves everything to its rule.
  return !Accesses.empty() && all_of(Accesses, [&](const abi::Access &Access) {
    uint64_t Bytes = mostBytes(Known, Access, Objects);
    return Bytes != Unlimited &&
           Bytes <= staticRoom(Known.argument(Access.pointer), Objects).value_or(0);
  });
}

bool isEvidentOverflow(const KnownCall &Known, const ObjectFinder &Objects) {
  return any_of(Known.Info->Accesses, [&](const abi::Access &Access) {
    // A comparison may yet pass, but not once the optimizer has made whole loads of it.
    if (Access.extent != abi::Extent::Exact && Access.extent != abi::Extent::Compared)
      return false;
    Value *Pointer = Known.argument(Access.pointer);
    std::optional<uint64_t> Room = staticRoom(Pointer, Objects);
    if (!Room)
      Room = Objects.apparentHeapRoom(Pointer);
    return Room && countedBytes(Known, Access, Objects).Least > *Room;
  });
}

} // namespace secheap
