// The thread is moved into a stub, which makes the rest of the call and then returns to the program
// with the sum of both results. It gets there by the kernel's own restart, so a signal that has a
// handler still ends the call.
#include "os/resume.h"

#if defined(__x86_64__)

#include "base/bits.h"
#include "os/mappings.h"
#include "os/syscall.h"
#include "os/waits.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/ptrace.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <time.h>

namespace secheap::os {
namespace {

using Arguments = long[5];

// The kernel's io_uring_getevents_arg, which older headers lack.
struct RingWait {
  uint64_t others[2];
  uintptr_t limit;
};

// The stub's, at the thread's stack pointer.
struct Frame {
  long done;     // Bytes, by the calls so far.
  long expected; // After this result comes a second call, with these for rsi and rdx.
  long second[2];
  long number;
  Arguments original;
  uintptr_t returnAddress;
  Arguments awaited; // For the call that follows once its socket is ready.
  long timedOut;     // The result if it never is.

  pollfd socket;
  int64_t deadline; // 0 if there is none.
  timespec left;
  iovec piece;
  msghdr messages[2];
  RingWait ringWait;
};
constexpr size_t kFrameBytes = sizeof(Frame) + 128; // Above it lies the program's red zone.
static_assert(offsetof(Frame, timedOut) == 128 && kFrameBytes == 448);

asm(R"(
  .pushsection .text.secheap_resumed_call, "ax", @progbits
  .type secheap_resumed_call, @function
secheap_resumed_call:
  .cfi_startproc
  .cfi_def_cfa_offset 448
  .cfi_offset %rip, 80 - 448
  syscall
  .globl secheap_after_socket_wait
  .hidden secheap_after_socket_wait
secheap_after_socket_wait:
  test %rax, %rax
  cmovz 128(%rsp), %rax
  jle 2f
  mov 88(%rsp), %rdi
  mov 96(%rsp), %rsi
  mov 104(%rsp), %rdx
  mov 112(%rsp), %r10
  mov 120(%rsp), %r8
  mov 32(%rsp), %rax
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
  lea 448(%rsp), %rsp
  .cfi_def_cfa_offset 0
  notrack jmp *%rcx
  .cfi_endproc
  .size secheap_resumed_call, . - secheap_resumed_call
  .popsection
)");
extern "C" SECHEAP_HIDDEN const char secheap_after_socket_wait[], secheap_after_resumed_call[];

constexpr long kRestart = -512;
constexpr long kRestartUnlessHandled = -514;
constexpr int64_t kMillisecond = 1'000'000;
constexpr int64_t kSecond = 1000 * kMillisecond;
constexpr int64_t kLongestSeconds = int64_t{1} << 32;

// What the argument at a kind's `index` is.
enum class Shape : uint8_t {
  Nothing,
  Milliseconds,
  Timespec,
  RingWait,
  Buffer, // Its length follows.
  Length,
  Vector, // Likewise.
  Message,
  Messages, // Their number follows.
};

struct Kind {
  int number;
  Shape shape = Shape::Nothing;
  uint8_t index = 0;
  uint8_t timeout = 0; // The option that limits it, on a socket.
  uint8_t flags = 0;   // Their index, if it has any.
};

// Older headers lack these.
constexpr int kEpollPwait2 = 441;
constexpr int kRingEnter = 426;
constexpr long kRingHasWait = 8;
constexpr long kRingWaitIsAbsolute = 32;
constexpr long kRingWaitIsRegistered = 64;

constexpr Kind kKinds[] = {
    {SYS_epoll_wait, Shape::Milliseconds, 3},
    {SYS_epoll_pwait, Shape::Milliseconds, 3},
    {kEpollPwait2, Shape::Timespec, 3},
    {SYS_rt_sigtimedwait, Shape::Timespec, 2},
    {SYS_semop},
    {SYS_semtimedop, Shape::Timespec, 3},
    {SYS_io_getevents, Shape::Timespec, 4},
    {SYS_io_pgetevents, Shape::Timespec, 4},
    {kRingEnter, Shape::RingWait, 4},
    {SYS_getrandom, Shape::Buffer, 0},
    {SYS_accept, Shape::Nothing, 0, SO_RCVTIMEO},
    {SYS_accept4, Shape::Nothing, 0, SO_RCVTIMEO},
    {SYS_read, Shape::Buffer, 1, SO_RCVTIMEO},
    {SYS_readv, Shape::Vector, 1, SO_RCVTIMEO},
    {SYS_recvfrom, Shape::Buffer, 1, SO_RCVTIMEO, 3},
    {SYS_recvmsg, Shape::Message, 1, SO_RCVTIMEO, 2},
    {SYS_recvmmsg, Shape::Messages, 1, SO_RCVTIMEO, 3},
    {SYS_connect, Shape::Nothing, 0, SO_SNDTIMEO},
    {SYS_write, Shape::Buffer, 1, SO_SNDTIMEO},
    {SYS_writev, Shape::Vector, 1, SO_SNDTIMEO},
    {SYS_sendto, Shape::Buffer, 1, SO_SNDTIMEO, 3},
    {SYS_sendmsg, Shape::Message, 1, SO_SNDTIMEO, 2},
    {SYS_sendmmsg, Shape::Messages, 1, SO_SNDTIMEO, 3},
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

// Whether the call, left alone, goes on until it has moved all its bytes.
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
      failed(mode) || (mode & O_NONBLOCK))
    return false;
  const bool isStream = socketOption<int>(arguments[0], SO_TYPE, SOCK_STREAM) == SOCK_STREAM;
  if (kind.number == SYS_sendmmsg)
    return !isStream; // On a stream the last message may have gone only in part.
  if (kind.number == SYS_recvmmsg) {
    // Older kernels leave the reason for an early return on the socket, for the next call to fail.
    const int reason = socketOption<int>(arguments[0], SO_ERROR, 0);
    const timespec left = arguments[4] != 0 ? *pointerTo<timespec>(arguments[4]) : timespec{1, 0};
    return (reason == 0 || reason == -kRestart || reason == EINTR) && !(flags & MSG_WAITFORONE) &&
           (left.tv_sec != 0 || left.tv_nsec != 0);
  }
  // The first result has replaced the size of the room for control messages.
  return kind.timeout == SO_SNDTIMEO ||
         ((flags & MSG_WAITALL) && isStream &&
          (kind.shape == Shape::Buffer || !pointerTo<msghdr>(arguments[1])->msg_control));
}

// In nanoseconds, and negative if there is none.
int64_t timeLimitOf(const Kind &kind, const Arguments &arguments) {
  uintptr_t given = arguments[kind.index];
  if (kind.shape == Shape::Milliseconds)
    return static_cast<int>(given) * kMillisecond;
  if (kind.shape == Shape::RingWait)
    given = (arguments[3] & (kRingHasWait | kRingWaitIsAbsolute)) == kRingHasWait
                ? pointerTo<RingWait>(given)->limit
                : 0;
  timespec limit = {-1, 0};
  if ((kind.shape == Shape::Timespec || kind.shape == Shape::RingWait) && given != 0)
    limit = *pointerTo<timespec>(given);
  else if (const auto set =
               socketOption<timeval>(kind.timeout ? arguments[0] : -1, kind.timeout, {});
           set.tv_sec != 0 || set.tv_usec != 0)
    limit = {set.tv_sec, set.tv_usec * 1000};
  return min(limit.tv_sec, kLongestSeconds) * kSecond + limit.tv_nsec;
}

int64_t now() {
  timespec clock = {};
  call(SYS_clock_gettime, CLOCK_MONOTONIC, &clock);
  return clock.tv_sec * kSecond + clock.tv_nsec;
}

// Of a call that has passed no check, only the latest possible time is known. A thread that libc
// has not made may have any thread pointer.
int64_t startOfWait(const user_regs_struct &registers) {
  const uintptr_t place =
      registers.fs_base + (addressOf(&currentWait) - addressOf(__builtin_thread_pointer()));
  Wait wait = {};
  copyFromSelf(&wait, {place, place + sizeof wait});
  const bool isKnown = wait.start != 0 && wait.subject == static_cast<int>(registers.rdi);
  return isKnown ? min<int64_t>(static_cast<int64_t>(wait.start), now()) : now();
}

// Leaves the call the time until the frame's deadline. A socket's limit is no argument, so ppoll
// waits for it first.
void limitTime(const Kind &kind, Frame &frame, uintptr_t place, Arguments &next,
               user_regs_struct &registers) {
  const int64_t left = max<int64_t>(frame.deadline - now(), 0);
  frame.left = {left / kSecond, left % kSecond};
  const auto placeOf = [&](size_t offset) { return static_cast<long>(place + offset); };
  if (kind.shape == Shape::Milliseconds) {
    next[kind.index] = (left + kMillisecond - 1) / kMillisecond;
  } else if (kind.shape == Shape::Timespec) {
    next[kind.index] = placeOf(offsetof(Frame, left));
  } else if (kind.shape == Shape::RingWait) {
    frame.ringWait = *pointerTo<RingWait>(next[kind.index]);
    frame.ringWait.limit = placeOf(offsetof(Frame, left));
    next[kind.index] = placeOf(offsetof(Frame, ringWait));
  } else {
    const bool goesOn =
        kind.number == SYS_connect && socketOption<int>(next[0], SO_DOMAIN, 0) != AF_UNIX;
    frame.timedOut = goesOn ? -EINPROGRESS : -EAGAIN;
    frame.socket = {static_cast<int>(next[0]),
                    static_cast<short>(kind.timeout == SO_RCVTIMEO ? POLLIN : POLLOUT), 0};
    const Arguments ofPoll = {placeOf(offsetof(Frame, socket)), 1, placeOf(offsetof(Frame, left))};
    __builtin_memcpy(frame.awaited, next, sizeof next);
    __builtin_memcpy(next, ofPoll, sizeof next);
    registers.orig_rax = SYS_ppoll;
    registers.rip = addressOf(secheap_after_socket_wait);
    registers.rax = left != 0 ? kRestartUnlessHandled : 0;
  }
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
  next[kind.index] += frame.done * (kind.shape == Shape::Messages ? long{sizeof(mmsghdr)} : 1);
  return (next[kind.index + 1] -= frame.done) > 0;
}

// False if the call's result stands.
bool moveIntoStub(const Kind &kind, user_regs_struct &registers) {
  const auto result = static_cast<long>(registers.rax);
  unsigned long long *const passed[] = {&registers.rdi, &registers.rsi, &registers.rdx,
                                        &registers.r10, &registers.r8};
  const bool isInStub = registers.rip == addressOf(secheap_after_resumed_call);
  const uintptr_t place = registers.rsp - (isInStub ? 0 : kFrameBytes);
  Frame frame = {};
  if (isInStub) {
    frame = *pointerTo<Frame>(place);
  } else {
    frame.number = kind.number;
    frame.returnAddress = registers.rip;
    for (size_t index = 0; index < 5; index++)
      frame.original[index] = static_cast<long>(*passed[index]);
  }
  if (result > 0 && !movesAll(kind, frame.original))
    return false;

  Arguments next;
  __builtin_memcpy(next, frame.original, sizeof next);
  const bool peeks = kind.flags != 0 && (next[kind.flags] & MSG_PEEK);
  frame.done += result > 0 && !peeks ? result : 0;
  if (frame.done != 0 && !skipDone(kind, frame, place, next))
    return false;
  // Some sockets start their limit anew with each piece that they move.
  if (const int64_t limit = timeLimitOf(kind, frame.original); limit >= 0 && result > 0)
    frame.deadline = now() + limit;
  else if (limit >= 0 && frame.deadline == 0)
    frame.deadline = startOfWait(registers) + limit;
  registers.rax = kRestartUnlessHandled;
  registers.rip = addressOf(secheap_after_resumed_call);
  if (frame.deadline != 0)
    limitTime(kind, frame, place, next, registers);
  *pointerTo<Frame>(place) = frame;
  for (size_t index = 0; index < 5; index++)
    *passed[index] = next[index];
  registers.rsp = place;
  registers.rcx = registers.rip;
  return true;
}

} // namespace

void resumeInterruptedCall(int thread, user_regs_struct &registers, Parent &parent) {
  const auto result = static_cast<long>(registers.rax);
  const Kind *kind = kindOf(static_cast<long>(registers.orig_rax));
  // The instruction leaves its end in rcx, so the two differ once a restart has been set up.
  if (!kind || registers.rcx != registers.rip ||
      (result <= 0 && result != -EINTR && result != kRestartUnlessHandled) ||
      (kind->number == kRingEnter && (registers.r10 & kRingWaitIsRegistered)))
    return;
  bool isMoved = false;
  const auto move = [&](int) { isMoved = moveIntoStub(*kind, registers); };
  // The thread's descriptor may be newer than the helper's copy.
  if (kind->timeout != 0)
    parent.ask(move);
  else
    move(0);
  if (isMoved)
    call(SYS_ptrace, PTRACE_SETREGS, thread, 0, &registers);
}

} // namespace secheap::os

#else

// The result has replaced the call's first argument, which the kernel shows to no tracer.
void secheap::os::resumeInterruptedCall(int, user_regs_struct &, Parent &) {}

#endif
