// The checks of calls/forwarded.def. Each saves the argument registers, lets a judge see them,
// restores them and jumps to libc, which so finds the program's own arguments and return address.
#include "checks/forwarded.h"

using namespace secheap;

namespace {

#if defined(__x86_64__)

// The System V ABI's va_list.
struct List {
  uint32_t wordOffset;
  uint32_t vectorOffset;
  const void *stack;
  const void *registers;
};

// The trampoline's frame. The arguments that were passed on the stack follow it.
struct Frame {
  uintptr_t words[6];
  uint8_t vectors[8][16];
  uintptr_t vectorCount;
  uintptr_t returnAddress;

  List listAfter(uint32_t fixed) const { return {8 * fixed, sizeof words, this + 1, this}; }
};
static_assert(sizeof(Frame) == 184 + 8);

asm(R"(
.macro secheap_trampoline judge
  endbr64
  sub $184, %rsp
  .cfi_adjust_cfa_offset 184
  mov %rdi, 0(%rsp); mov %rsi, 8(%rsp); mov %rdx, 16(%rsp); mov %rcx, 24(%rsp)
  mov %r8, 32(%rsp); mov %r9, 40(%rsp); mov %rax, 176(%rsp)
  .irp n, 0, 1, 2, 3, 4, 5, 6, 7
    movups %xmm\n, 48 + 16 * \n(%rsp)
  .endr
  mov %rsp, %rdi
  call \judge
  mov %rax, %r11
  mov 0(%rsp), %rdi; mov 8(%rsp), %rsi; mov 16(%rsp), %rdx; mov 24(%rsp), %rcx
  mov 32(%rsp), %r8; mov 40(%rsp), %r9; mov 176(%rsp), %rax
  .irp n, 0, 1, 2, 3, 4, 5, 6, 7
    movups 48 + 16 * \n(%rsp), %xmm\n
  .endr
  add $184, %rsp
  .cfi_adjust_cfa_offset -184
  jmp *%r11
.endm
)");

#else

// The AAPCS64's va_list. The offsets count up to 0.
struct List {
  const void *stack;
  const void *wordsEnd;
  const void *vectorsEnd;
  int32_t wordOffset;
  int32_t vectorOffset;
};

// The trampoline's frame. The arguments that were passed on the stack follow it.
struct Frame {
  uintptr_t framePointer;
  uintptr_t returnAddress;
  uintptr_t words[8];
  uint8_t vectors[8][16];

  List listAfter(int32_t fixed) const {
    return {this + 1, words + 8, vectors + 8, 8 * (fixed - 8), -8 * 16};
  }
};
static_assert(sizeof(Frame) == 208);

// The hints are paciasp, which is also a landing pad, and autiasp. libc's pads accept x16.
asm(R"(
.macro secheap_trampoline judge
  hint 25
  .cfi_negate_ra_state
  stp x29, x30, [sp, -208]!
  .cfi_def_cfa_offset 208; .cfi_offset x29, -208; .cfi_offset x30, -200
  mov x29, sp
  stp x0, x1, [sp, 16]; stp x2, x3, [sp, 32]; stp x4, x5, [sp, 48]; stp x6, x7, [sp, 64]
  stp q0, q1, [sp, 80]; stp q2, q3, [sp, 112]; stp q4, q5, [sp, 144]; stp q6, q7, [sp, 176]
  mov x0, sp
  bl \judge
  mov x16, x0
  ldp x0, x1, [sp, 16]; ldp x2, x3, [sp, 32]; ldp x4, x5, [sp, 48]; ldp x6, x7, [sp, 64]
  ldp q0, q1, [sp, 80]; ldp q2, q3, [sp, 112]; ldp q4, q5, [sp, 144]; ldp q6, q7, [sp, 176]
  ldp x29, x30, [sp], 208
  .cfi_def_cfa_offset 0; .cfi_restore x29; .cfi_restore x30
  hint 29
  .cfi_negate_ra_state
  br x16
.endm
)");

#endif

static_assert(sizeof(List) == sizeof(__builtin_va_list));

void judgeFrame(const Frame &frame, uint8_t fixed, void (*judge)(const checks::Call &),
                const checks::Row &row, const char *name) {
  if (!options->check_calls)
    return;
  List list = frame.listAfter(fixed);
  uintptr_t words[sizeof frame.words / sizeof *frame.words];
  for (size_t index = 0; index < fixed; index++)
    words[index] = frame.words[index];
  words[fixed] = addressOf(&list);
  judge({row, name, {}, words});
}

} // namespace

// NOLINTBEGIN(misc-use-internal-linkage): the trampolines name them.
#define SECHEAP_FORWARDED(name, fixed, judge, ...)                                                 \
  extern "C" __attribute__((used)) uintptr_t secheap_judge_##name(const void *frame) {             \
    using namespace abi;                                                                           \
    static constexpr checks::Row kRow = checks::makeRow(checks::Confined::Nothing, __VA_ARGS__);   \
    judgeFrame(*static_cast<const Frame *>(frame), fixed, checks::judge, kRow, #name);             \
    return reinterpret_cast<uintptr_t>(os::libc->name);                                            \
  }                                                                                                \
  asm(".pushsection .text; .balign 16\n"                                                           \
      ".globl secheap_checked_" #name "; .hidden secheap_checked_" #name "\n"                      \
      ".type secheap_checked_" #name ", %function\n"                                               \
      "secheap_checked_" #name ": .cfi_startproc\n"                                                \
      "secheap_trampoline secheap_judge_" #name "\n"                                               \
      ".cfi_endproc; .size secheap_checked_" #name ", . - secheap_checked_" #name "\n"             \
      ".popsection");
#include "secheap/calls/forwarded.def"
// NOLINTEND(misc-use-internal-linkage)
