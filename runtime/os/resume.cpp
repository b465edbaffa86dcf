// The thread is moved into a stub, which makes the rest of the call and then returns to the program
// with the sum of both results. It gets there by the kernel's own restart, so a signal that has a
// handler still ends the call.
#include "os/resume.h"

#if defined(__x86_64__)

#include "base/bits.h"
#include "os/syscall.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/ptrace.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <time.h>

namespace secheap::os {
namespace {

using Arguments = long[5];

// The stub's, at the thread's stack pointer.
struct Frame {
  long done;     // Bytes, by the calls so far.
  long expected; // After this result comes a second call, with these for rsi and rdx.
  long second[2];
  long number;
  Arguments original;
  uintptr_t returnAddress;

  int64_t deadline; // 0 if there is none.
  timespec left;
  iovec piece;
  msghdr messages[2];
};
constexpr size_t kFrameBytes = sizeof(Frame) + 128; // Above it lies the program's red zone.
static_assert(offsetof(Frame, returnAddress) == 80 && kFrameBytes == 368);

asm(R"(
  .pushsection .text.secheap_resumed_call, "ax", @progbits
  .type secheap_resumed_call, @function
secheap_resumed_call:
  .cfi_startproc
  .cfi_def_cfa_offset 368
  .cfi_offset %rip, 80 - 368
1:
  syscall
  .globl secheap_after_resumed_call
  .hidden secheap_after_resumed_call
secheap_after_resumed_call:
  test %rax, %rax
  jle 2f
  add %rax, (%rsp)
  cmp 8(%rsp), %rax
  jne 2f
  movq $0, 8(%rsp)
  mov 16(%rsp), %rsi
  mov 24(%rsp), %rdx
  mov 32(%rsp), %rax
  jmp 1b
2:
  cmpq $0, (%rsp)
  cmovne (%rsp), %rax
  mov 40(%rsp), %rdi
  mov 48(%rsp), %rsi
  mov 56(%rsp), %rdx
  mov 64(%rsp), %r10
  mov 72(%rsp), %r8
  mov 80(%rsp), %rcx
  .cfi_register %rip, %rcx
  lea 368(%rsp), %rsp
  .cfi_def_cfa_offset 0
  notrack jmp *%rcx
  .cfi_endproc
  .size secheap_resumed_call, . - secheap_resumed_call
  .popsection
)");
extern "C" SECHEAP_HIDDEN const char secheap_after_resumed_call[];

constexpr long kRestartUnlessHandled = -514;
constexpr int64_t kMillisecond = 1'000'000;
constexpr int64_t kSecond = 1000 * kMillisecond;
constexpr int64_t kLongestSeconds = int64_t{1} << 32;

// What the argument at a kind's `index` is.
enum class Shape : uint8_t {
  Nothing,
  Milliseconds,
  Timespec,
  Buffer, // Its length follows.
  Length,
  Vector, // Likewise.
  Message,
};

struct Kind {
  int number;
  Shape shape = Shape::Nothing;
  uint8_t index = 0;
  uint8_t timeout = 0; // The option that limits it, on a socket.
  uint8_t flags = 0;   // Their index, if it has any.
};

constexpr int kEpollPwait2 = 441; // Older headers lack the name.

constexpr Kind kKinds[] = {
    {SYS_epoll_wait, Shape::Milliseconds, 3},
    {SYS_epoll_pwait, Shape::Milliseconds, 3},
    {kEpollPwait2, Shape::Timespec, 3},
    {SYS_rt_sigtimedwait, Shape::Timespec, 2},
    {SYS_semop},
    {SYS_semtimedop, Shape::Timespec, 3},
    {SYS_io_getevents, Shape::Timespec, 4},
    {SYS_getrandom, Shape::Buffer, 0},
    {SYS_accept, Shape::Nothing, 0, SO_RCVTIMEO},
    {SYS_accept4, Shape::Nothing, 0, SO_RCVTIMEO},
    {SYS_read, Shape::Buffer, 1, SO_RCVTIMEO},
    {SYS_readv, Shape::Vector, 1, SO_RCVTIMEO},
    {SYS_recvfrom, Shape::Buffer, 1, SO_RCVTIMEO, 3},
    {SYS_recvmsg, Shape::Message, 1, SO_RCVTIMEO, 2},
    {SYS_recvmmsg, Shape::Nothing, 0, SO_RCVTIMEO},
    {SYS_connect, Shape::Nothing, 0, SO_SNDTIMEO},
    {SYS_write, Shape::Buffer, 1, SO_SNDTIMEO},
    {SYS_writev, Shape::Vector, 1, SO_SNDTIMEO},
    {SYS_sendto, Shape::Buffer, 1, SO_SNDTIMEO, 3},
    {SYS_sendmsg, Shape::Message, 1, SO_SNDTIMEO, 2},
    {SYS_sendmmsg, Shape::Nothing, 0, SO_SNDTIMEO},
    {SYS_sendfile, Shape::Length, 3, SO_SNDTIMEO},
};

const Kind *kindOf(long number) {
  for (const Kind &kind : kKinds)
    if (kind.number == number)
      return &kind;
  return nullptr;
}

template <class Value> Value socketOption(long socket, int name, Value otherwise) {
  socklen_t bytes = sizeof otherwise;
  call(SYS_getsockopt, socket, SOL_SOCKET, name, &otherwise, &bytes);
  return otherwise;
}

// Whether the call, left alone, goes on until it has moved all its bytes. A descriptor that is
// newer than the caller's copy counts as a blocking stream.
bool movesAll(const Kind &kind, const Arguments &arguments) {
  if (kind.timeout == 0)
    return kind.shape == Shape::Buffer;
  const long flags = kind.flags != 0 ? arguments[kind.flags] : 0;
  const long mode = call(SYS_fcntl, arguments[0], F_GETFL);
  struct stat file = {};
  call(SYS_fstat, arguments[0], &file);
  constexpr unsigned kMemoryDevices = 1; // Such as /dev/zero and /dev/urandom.
  if (S_ISCHR(file.st_mode) && major(file.st_rdev) == kMemoryDevices)
    return true;
  if (kind.shape == Shape::Nothing || S_ISREG(file.st_mode) || (flags & MSG_DONTWAIT) ||
      (!failed(mode) && (mode & O_NONBLOCK)))
    return false;
  // The first result has replaced the size of the room for control messages.
  return kind.timeout == SO_SNDTIMEO ||
         ((flags & MSG_WAITALL) &&
          socketOption<int>(arguments[0], SO_TYPE, SOCK_STREAM) == SOCK_STREAM &&
          (kind.shape == Shape::Buffer || !pointerTo<msghdr>(arguments[1])->msg_control));
}

// In nanoseconds, and negative if there is none.
int64_t timeLimitOf(const Kind &kind, const Arguments &arguments) {
  const long given = arguments[kind.index];
  if (kind.shape == Shape::Milliseconds)
    return static_cast<int>(given) * kMillisecond;
  timespec limit = {-1, 0};
  if (kind.shape == Shape::Timespec && given != 0)
    limit = *pointerTo<timespec>(given);
  else if (const auto set =
               socketOption<timeval>(kind.timeout ? arguments[0] : -1, kind.timeout, {});
           set.tv_sec != 0 || set.tv_usec != 0)
    limit = {set.tv_sec, set.tv_usec * 1000};
  return min(limit.tv_sec, kLongestSeconds) * kSecond + limit.tv_nsec;
}

// The kernel does not say how long the call had waited, so its limit counts from the first stop.
// False if that has run out on a socket, whose limit is no argument.
bool limitTime(const Kind &kind, Frame &frame, uintptr_t place, Arguments &next) {
  timespec clock = {};
  call(SYS_clock_gettime, CLOCK_MONOTONIC, &clock);
  const int64_t now = clock.tv_sec * kSecond + clock.tv_nsec;
  if (frame.deadline == 0) {
    const int64_t limit = timeLimitOf(kind, frame.original);
    if (limit < 0)
      return true;
    frame.deadline = now + limit;
  }
  const int64_t left = max<int64_t>(frame.deadline - now, 0);
  frame.left = {left / kSecond, left % kSecond};
  if (kind.shape == Shape::Milliseconds)
    next[kind.index] = (left + kMillisecond - 1) / kMillisecond;
  else if (kind.shape == Shape::Timespec)
    next[kind.index] = static_cast<long>(place + offsetof(Frame, left));
  return kind.timeout == 0 || left != 0;
}

// The first call finishes the piece that has begun, and the second has the whole ones after it.
bool skipPieces(const Kind &kind, Frame &frame, uintptr_t place, Arguments &next) {
  const bool isMessage = kind.shape == Shape::Message;
  iovec *pieces = isMessage ? pointerTo<msghdr>(next[1])->msg_iov : pointerTo<iovec>(next[1]);
  size_t count = isMessage ? pointerTo<msghdr>(next[1])->msg_iovlen : static_cast<int>(next[2]);
  size_t skipped = frame.done;
  for (; count != 0 && skipped >= pieces->iov_len; pieces++, count--)
    skipped -= pieces->iov_len;
  if (count == 0)
    return false;
  frame.piece = {static_cast<char *>(pieces->iov_base) + skipped, pieces->iov_len - skipped};
  frame.expected = count > 1 ? static_cast<long>(frame.piece.iov_len) : 0;
  frame.messages[0].msg_iov = &pointerTo<Frame>(place)->piece;
  frame.messages[0].msg_iovlen = 1;
  frame.messages[1].msg_iov = pieces + 1;
  frame.messages[1].msg_iovlen = count - 1;
  for (size_t index = 0; index < 2; index++) {
    const msghdr &message = frame.messages[index];
    long *pair = index == 0 ? next + 1 : frame.second;
    pair[0] = static_cast<long>(isMessage ? addressOf(&pointerTo<Frame>(place)->messages[index])
                                          : addressOf(message.msg_iov));
    pair[1] = isMessage ? frame.original[2] : static_cast<long>(message.msg_iovlen);
  }
  return true;
}

// False if no byte is left.
bool skipDone(const Kind &kind, Frame &frame, uintptr_t place, Arguments &next) {
  if (kind.shape == Shape::Vector || kind.shape == Shape::Message)
    return skipPieces(kind, frame, place, next);
  if (kind.shape == Shape::Length)
    return (next[kind.index] -= frame.done) > 0;
  next[kind.index] += frame.done;
  return (next[kind.index + 1] -= frame.done) > 0;
}

} // namespace

void resumeInterruptedCall(int thread, user_regs_struct &registers) {
  const auto result = static_cast<long>(registers.rax);
  const Kind *kind = kindOf(static_cast<long>(registers.orig_rax));
  // The instruction leaves its end in rcx, so the two differ once a restart has been set up.
  if (!kind || registers.rcx != registers.rip || (result <= 0 && result != -EINTR))
    return;
  unsigned long long *const passed[] = {&registers.rdi, &registers.rsi, &registers.rdx,
                                        &registers.r10, &registers.r8};
  const bool isInStub = registers.rip == addressOf(secheap_after_resumed_call);
  const uintptr_t place = registers.rsp - (isInStub ? 0 : kFrameBytes);
  Frame frame = {};
  if (isInStub) {
    frame = *pointerTo<Frame>(place);
  } else {
    frame.number = kind->number;
    frame.returnAddress = registers.rip;
    for (size_t index = 0; index < 5; index++)
      frame.original[index] = static_cast<long>(*passed[index]);
  }
  if (result > 0 && !movesAll(*kind, frame.original))
    return;

  Arguments next;
  __builtin_memcpy(next, frame.original, sizeof next);
  const bool peeks = kind->flags != 0 && (next[kind->flags] & MSG_PEEK);
  frame.done += result > 0 && !peeks ? result : 0;
  if (frame.done != 0 && !skipDone(*kind, frame, place, next))
    return;
  const long timedOut = kind->number == SYS_connect ? -EINPROGRESS : -EAGAIN;
  registers.rax = limitTime(*kind, frame, place, next) ? kRestartUnlessHandled : timedOut;
  *pointerTo<Frame>(place) = frame;
  for (size_t index = 0; index < 5; index++)
    *passed[index] = next[index];
  registers.rsp = place;
  registers.rip = registers.rcx = addressOf(secheap_after_resumed_call);
  call(SYS_ptrace, PTRACE_SETREGS, thread, 0, &registers);
}

} // namespace secheap::os

#else

// The result has replaced the call's first argument, which the kernel shows to no tracer.
void secheap::os::resumeInterruptedCall(int, user_regs_struct &) {}

#endif
