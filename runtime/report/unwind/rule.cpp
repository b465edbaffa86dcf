#include "report/unwind/rule.h"

#include "report/unwind/reader.h"

namespace secheap::report::unwind {
namespace {

#if defined(__x86_64__)
constexpr int64_t kFramePointer = 6, kStackPointer = 7, kReturnAddress = 16, kRegisters = 17;
#else
constexpr int64_t kFramePointer = 29, kStackPointer = 31, kReturnAddress = 30, kRegisters = 32;
#endif

// DWARF's DW_CFA_*. The last three have an operand in their low six bits.
enum Operation : uint8_t {
  Nop = 0x00,
  Advance1 = 0x02,
  Advance2,
  Advance4,
  OffsetExtended,
  RestoreExtended,
  Undefined,
  SameValue,
  InRegister,
  RememberState,
  RestoreState,
  DefineTop,
  DefineTopRegister,
  DefineTopOffset,
  DefineTopExpression,
  Expression,
  OffsetSigned,
  DefineTopSigned,
  DefineTopOffsetSigned,
  ValueExpression = 0x16,
  NegateReturnState = 0x2d,
  ArgumentsSize,
  Advance = 0x40,
  Offset = 0x80,
  Restore = 0xc0,
};
constexpr uint8_t kFramePointerPlus = 0x70 + kFramePointer; // DW_OP_breg
constexpr uint8_t kDereference = 0x06;

// An FDE, with what its CIE adds.
struct Description {
  uintptr_t start, size;
  int64_t codeFactor, dataFactor;
  bool isSignal;
  Reader common, own;
};

bool parse(uintptr_t entry, Description &result) {
  Reader own = recordAt(entry);
  const auto toCommon = own.fixed<uint32_t>();
  if (toCommon == 0)
    return false;
  Reader common = recordAt(entry + sizeof(uint32_t) - toCommon);
  common.fixed<uint32_t>();
  if (const uint8_t version = common.byte(); version != 1 && version != 3)
    return false;
  Reader letters = common;
  while (common.byte() != 0) {
  }
  result.codeFactor = common.number();
  result.dataFactor = common.signedNumber();
  result.isSignal = false;
  if (common.number() != kReturnAddress)
    return false;
  uint8_t encoding = 0;
  const uint8_t first = letters.byte();
  if (first == 'z') {
    Reader data = common.block();
    while (const uint8_t letter = letters.byte()) {
      if (letter == 'R')
        encoding = data.byte();
      else if (letter == 'P')
        data.pointer(data.byte());
      else if (letter == 'L')
        data.byte();
      result.isSignal |= letter == 'S';
    }
  } else if (first != 0) {
    return false;
  }
  result.start = own.pointer(encoding);
  result.size = own.pointer(encoding & 0x0f);
  if (first == 'z')
    own.block();
  result.common = common;
  result.own = own;
  return !common.failed && !own.failed;
}

// Where a register is: a negative offset from the top, or one of these.
constexpr int32_t kUnchanged = 0, kUndefined = 1, kElsewhere = 2, kAtFramePointer = 3;

struct Row {
  int64_t topRegister, topOffset;
  bool topInMemory;
  int32_t places[kRegisters];

  // By hand: an assignment could become a call to memcpy, which is checked and so would lead here.
  void copy(const volatile Row &other) {
    topRegister = other.topRegister;
    topOffset = other.topOffset;
    topInMemory = other.topInMemory;
    for (int64_t each = 0; each < kRegisters; each++)
      places[each] = other.places[each];
  }
};
constexpr Row kEmptyRow = {};

class Machine {
public:
  Machine(const Description &described, uintptr_t pc) : description(described), target(pc) {}

  bool run() {
    row.copy(kEmptyRow);
    initial.copy(kEmptyRow);
    if (!run(description.common))
      return false;
    initial.copy(row);
    return run(description.own);
  }

  Row row;

private:
  bool run(Reader program) {
    while (program.more() && location <= target)
      if (!step(program))
        return false;
    return !program.failed;
  }

  void place(int64_t index, int32_t where) {
    if (index >= 0 && index < kRegisters)
      row.places[index] = where;
  }
  void save(int64_t index, int64_t factored) {
    const int64_t offset = factored * description.dataFactor;
    place(index, offset < 0 && offset > INT32_MIN ? static_cast<int32_t>(offset) : kElsewhere);
  }
  void restore(int64_t index) {
    if (index >= 0 && index < kRegisters)
      row.places[index] = initial.places[index];
  }

  bool step(Reader &program);
  bool changeRegister(uint8_t operation, Reader &program);

  static constexpr size_t kMostRemembered = 3;
  const Description &description;
  uintptr_t target;
  uintptr_t location = description.start;
  Row initial;
  Row remembered[kMostRemembered];
  size_t depth = 0;
};

bool Machine::changeRegister(uint8_t operation, Reader &program) {
  const int64_t index = program.number();
  switch (operation) {
  case OffsetExtended:
    save(index, program.number());
    return true;
  case OffsetSigned:
    save(index, program.signedNumber());
    return true;
  case RestoreExtended:
    restore(index);
    return true;
  case Undefined:
  case SameValue:
    place(index, operation == Undefined ? kUndefined : kUnchanged);
    return true;
  case InRegister:
    program.number();
    place(index, kElsewhere);
    return true;
  case Expression:
  case ValueExpression: {
    Reader expression = program.block();
    const bool simple = operation == Expression && expression.byte() == kFramePointerPlus &&
                        expression.signedNumber() == 0 && !expression.more();
    place(index, simple ? kAtFramePointer : kElsewhere);
    return true;
  }
  default:
    return false;
  }
}

bool Machine::step(Reader &program) {
  const uint8_t code = program.byte();
  const uint8_t operand = code & 0x3f;
  switch (code >= Advance ? code - operand : code) {
  case Nop:
  case NegateReturnState:
    break;
  case ArgumentsSize:
    program.number();
    break;
  case Advance:
    location += operand * description.codeFactor;
    break;
  case Advance1:
    location += program.byte() * description.codeFactor;
    break;
  case Advance2:
    location += program.fixed<uint16_t>() * description.codeFactor;
    break;
  case Advance4:
    location += program.fixed<uint32_t>() * description.codeFactor;
    break;
  case Offset:
    save(operand, program.number());
    break;
  case Restore:
    restore(operand);
    break;
  case RememberState:
    if (depth == kMostRemembered)
      return false;
    remembered[depth++].copy(row);
    break;
  case RestoreState:
    if (depth == 0)
      return false;
    row.copy(remembered[--depth]);
    break;
  case DefineTop:
  case DefineTopSigned:
  case DefineTopRegister:
    row.topRegister = program.number();
    row.topInMemory = false;
    if (code != DefineTopRegister)
      row.topOffset =
          code == DefineTop ? program.number() : program.signedNumber() * description.dataFactor;
    break;
  case DefineTopOffset:
    row.topOffset = program.number();
    break;
  case DefineTopOffsetSigned:
    row.topOffset = program.signedNumber() * description.dataFactor;
    break;
  case DefineTopExpression: {
    Reader expression = program.block();
    const bool fromFramePointer = expression.byte() == kFramePointerPlus;
    row.topOffset = expression.signedNumber();
    row.topInMemory = fromFramePointer && expression.byte() == kDereference && !expression.more();
    row.topRegister = -1;
    break;
  }
  default:
    return changeRegister(code, program);
  }
  return true;
}

Rule::Kind kindOf(const Row &row) {
  const int32_t returnAddress = row.places[kReturnAddress];
  const int32_t framePointer = row.places[kFramePointer];
  if (returnAddress == kUndefined)
    return Rule::Outermost;
  if (returnAddress > 0 || row.topOffset != static_cast<int32_t>(row.topOffset))
    return Rule::Unknown;
  if (row.topInMemory)
    return framePointer == kAtFramePointer ? Rule::Realigned : Rule::Unknown;
  if (framePointer > 0)
    return Rule::Unknown;
  if (row.topRegister == kStackPointer)
    return Rule::FromStackPointer;
  return row.topRegister == kFramePointer ? Rule::FromFramePointer : Rule::Unknown;
}

} // namespace

bool covers(uintptr_t entry, uintptr_t pc) {
  Description description;
  return parse(entry, description) && pc - description.start < description.size;
}

Rule interpret(uintptr_t entry, uintptr_t pc) {
  Description description;
  if (!parse(entry, description) || pc - description.start >= description.size)
    return {};
  if (description.isSignal)
    return {0, 0, 0, 0, Rule::Signal};
  Machine machine(description, pc);
  if (!machine.run())
    return {};
  const Row &row = machine.row;
  const int32_t returnAddress = row.places[kReturnAddress];
  int64_t savedBelow = 0;
  for (const int32_t place : row.places)
    if (const int64_t below = int64_t{returnAddress} - place; place < 0 && below <= UINT16_MAX)
      savedBelow = max(savedBelow, below);
  return {static_cast<int32_t>(row.topOffset), returnAddress, row.places[kFramePointer],
          static_cast<uint16_t>(savedBelow), kindOf(row)};
}

} // namespace secheap::report::unwind
