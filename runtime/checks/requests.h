// The rules for calls whose other arguments decide how much of a buffer is touched, or whether the
// argument is a pointer at all. A request that a rule does not know passes.
#pragma once

#include "checks/judged.h"

namespace secheap::checks {

// The first access's count is a limit, and the call is sure to touch `kMost` elements of it.
template <size_t kMost> void judgeCapped(const Call &call) {
  judgeTouched(call, 0, call.bytesOf(0, min(call.countOf(0), kMost)));
}
template <size_t kMost> using Capped = Judged<judgeCapped<kMost>>;

// In these rows the first access is the argument if it is written, and the second if it is read.
void judgeIoctl(const Call &call);
void judgeFcntl(const Call &call);
void judgePrctl(const Call &call);
void judgeSemctl(const Call &call);
void judgeIpcControl(const Call &call);
using Ioctl = Judged<judgeIoctl>;
using Fcntl = Judged<judgeFcntl>;
using Prctl = Judged<judgePrctl>;
using Semctl = Judged<judgeSemctl>;
using IpcControl = Judged<judgeIpcControl>;

// These judge the first access.
void judgeSocketOption(const Call &call);
void judgeEpollControl(const Call &call);
void judgeOpenQueue(const Call &call);
void judgeSendQueued(const Call &call);
void judgeSleep(const Call &call);
void judgeResidency(const Call &call);
void judgeRandomState(const Call &call);
using SocketOption = Judged<judgeSocketOption>;
using EpollControl = Judged<judgeEpollControl>;
using OpenQueue = Judged<judgeOpenQueue>;
using SendQueued = Judged<judgeSendQueued>;
using Sleep = Judged<judgeSleep>;
using Residency = Judged<judgeResidency>;
using RandomState = Judged<judgeRandomState>;

} // namespace secheap::checks
