#include "checks/requests.h"

#include "os/sandbox.h"

#include <fcntl.h>
#include <linux/seccomp.h>
#include <net/if.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/epoll.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/sem.h>
#include <time.h>

namespace secheap::checks {
namespace {

void judgeWritten(const Call &call, size_t bytes) { judgeTouched(call, 0, bytes); }
void judgeRead(const Call &call, size_t bytes) { judgeTouched(call, 1, bytes); }

// The most that the kernel reads of an option's value, whatever length it is told.
size_t mostOfOption(uintptr_t level, uintptr_t name) {
  const auto isAmong = [=](auto... names) { return ((name == uintptr_t(names)) || ...); };
  switch (level) {
  case SOL_SOCKET:
    if (name == SO_LINGER)
      return sizeof(linger);
    if (isAmong(SO_RCVTIMEO, SO_SNDTIMEO))
      return sizeof(timeval);
    if (name <= SO_SNDLOWAT || isAmong(SO_TIMESTAMP, SO_TIMESTAMPNS, SO_MARK, SO_BUSY_POLL))
      return sizeof(int);
    break;
  case IPPROTO_TCP:
    if (name <= TCP_QUICKACK || isAmong(TCP_USER_TIMEOUT, TCP_FASTOPEN, TCP_NOTSENT_LOWAT))
      return sizeof(int);
    break;
  case IPPROTO_IP:
    if (isAmong(IP_TOS, IP_TTL, IP_HDRINCL, IP_PKTINFO, IP_MTU_DISCOVER, IP_RECVERR, IP_FREEBIND,
                IP_MULTICAST_TTL, IP_MULTICAST_LOOP))
      return sizeof(int);
    break;
  case IPPROTO_IPV6:
    if (isAmong(IPV6_V6ONLY, IPV6_TCLASS, IPV6_RECVPKTINFO, IPV6_UNICAST_HOPS, IPV6_MULTICAST_IF,
                IPV6_MULTICAST_HOPS, IPV6_MULTICAST_LOOP))
      return sizeof(int);
    break;
  default:
    break;
  }
  return map::kUnbounded;
}

} // namespace

// The size that newer requests encode is no guide: many drivers get it wrong, or take a value.
void judgeIoctl(const Call &call) {
  switch (static_cast<unsigned>(call.arguments[1])) {
  case FIONREAD:
  case TIOCOUTQ:
  case TIOCGPGRP:
  case TIOCGPTN:
    return judgeWritten(call, sizeof(int));
  case FIONBIO:
  case FIOASYNC:
  case TIOCSPGRP:
    return judgeRead(call, sizeof(int));
  case TIOCGWINSZ:
    return judgeWritten(call, sizeof(winsize));
  case TIOCSWINSZ:
    return judgeRead(call, sizeof(winsize));
  case SIOCGIFFLAGS:
  case SIOCGIFADDR:
  case SIOCGIFNETMASK:
  case SIOCGIFMTU:
  case SIOCGIFHWADDR:
  case SIOCGIFINDEX:
    return judgeWritten(call, sizeof(ifreq));
  default:
    return;
  }
}

void judgeFcntl(const Call &call) {
  switch (call.arguments[1]) {
  case F_GETLK:
  case F_OFD_GETLK:
    return judgeWritten(call, sizeof(struct flock));
  case F_SETLK:
  case F_SETLKW:
  case F_OFD_SETLK:
  case F_OFD_SETLKW:
    return judgeRead(call, sizeof(struct flock));
  case F_GETOWN_EX:
    return judgeWritten(call, sizeof(f_owner_ex));
  case F_SETOWN_EX:
    return judgeRead(call, sizeof(f_owner_ex));
  default:
    return;
  }
}

void judgePrctl(const Call &call) {
  constexpr size_t kNameBytes = 16;
  switch (call.arguments[0]) {
  case PR_GET_NAME:
    return judgeWritten(call, kNameBytes);
  case PR_SET_NAME:
    return judgeString(call, 1, kNameBytes - 1);
  case PR_SET_SECCOMP:
    if (options->sweep && call.arguments[1] == SECCOMP_MODE_FILTER)
      os::noteFilter(call.arguments[2]);
    return;
  case PR_GET_PDEATHSIG:
  case PR_GET_CHILD_SUBREAPER:
    return judgeWritten(call, sizeof(int));
  default:
    return;
  }
}

// Only the kernel knows how many semaphores a set has, and it has at least one.
void judgeSemctl(const Call &call) {
  switch (call.arguments[2]) {
  case IPC_STAT:
    return judgeWritten(call, sizeof(semid_ds));
  case IPC_SET:
    return judgeRead(call, sizeof(semid_ds));
  case GETALL:
    return judgeWritten(call, sizeof(short));
  case SETALL:
    return judgeRead(call, sizeof(short));
  default:
    return;
  }
}

void judgeIpcControl(const Call &call) {
  if (call.arguments[1] == IPC_STAT)
    judgeWritten(call, call.countOf(0));
  else if (call.arguments[1] == IPC_SET)
    judgeRead(call, call.countOf(1));
}

void judgeSocketOption(const Call &call) {
  judgeTouched(call, 0, min(call.countOf(0), mostOfOption(call.arguments[1], call.arguments[2])));
}

void judgeEpollControl(const Call &call) {
  if (call.arguments[1] != EPOLL_CTL_DEL)
    judgeTouched(call, 0, sizeof(epoll_event));
}

void judgeOpenQueue(const Call &call) {
  if (call.arguments[1] & O_CREAT)
    judgeTouched(call, 0, call.countOf(0));
}

void judgeSendQueued(const Call &call) {
  judgeTouched(call, 0, saturatingAdd(sizeof(long), call.arguments[2]));
}

void judgeSleep(const Call &call) {
  if (!(call.arguments[1] & TIMER_ABSTIME))
    judgeTouched(call, 0, call.countOf(0));
}

void judgeResidency(const Call &call) {
  const size_t length = call.arguments[1];
  judgeTouched(call, 0, length / os::pageSize() + (length % os::pageSize() != 0));
}

// The generator takes the largest of its five sizes that fits: 8, 32, 64, 128 or 256 bytes.
void judgeRandomState(const Call &call) {
  const size_t offered = min(call.countOf(0), size_t{256});
  if (offered >= 8)
    judgeTouched(call, 0, offered < 32 ? 8 : size_t{1} << floorLog2(offered));
}

} // namespace secheap::checks
