// The rules for calls that follow pointers which they find in the program's arrays and structs.
#pragma once

#include "checks/judged.h"

namespace secheap::checks {

// Each access of the row that is readsStrings().
void judgeStringLists(const Call &call);
using StringLists = Judged<judgeStringLists>;

// posix_spawn: the same, and the file actions and the attributes.
void judgeSpawn(const Call &call);
using Spawn = Judged<judgeSpawn>;

// The first access is a struct. Bit n of `strings` says that its word n points to a string, and of
// `lists` that it points to an array of strings.
void judgeMembers(const Call &call, unsigned strings, unsigned lists);
template <unsigned kStrings, unsigned kLists> void judgeMembers(const Call &call) {
  judgeMembers(call, kStrings, kLists);
}
using UserMembers = Judged<judgeMembers<0b111011, 0>>;
using GroupMembers = Judged<judgeMembers<0b11, 0b1000>>;
using ShadowMembers = Judged<judgeMembers<0b11, 0>>;
using ShadowGroupMembers = Judged<judgeMembers<0b11, 0b1100>>;
using MountMembers = Judged<judgeMembers<0b1111, 0>>;
using MountOptions = Judged<judgeMembers<0b1000, 0>>;

// getopt. It is called for each option, so only the argument whose turn it is can be followed.
void judgeNextOption(const Call &call);
using NextOption = Judged<judgeNextOption>;

// getsubopt.
void judgeSuboption(const Call &call);
using Suboption = Judged<judgeSuboption>;

// The first two arguments point to an argz vector's address and length.
void judgeHeldVector(const Call &call);
using HeldVector = Judged<judgeHeldVector>;

// process_vm_readv and its kin. The accesses are the data, the vectors that list it, and the other
// process's vectors if the call has those.
void judgeTransfer(const Call &call);
using Transfer = Judged<judgeTransfer>;

// What is handed over here is used later, where no check sees it, so its size is judged now.
void judgeSignalStack(const Call &call);
void judgeAsyncRequest(const Call &call, uintptr_t request, bool fills);
void judgeAsyncRequests(const Call &call);
template <bool kFills> void judgeAsyncRequest(const Call &call) {
  judgeAsyncRequest(call, call.addressOf(0), kFills);
}
using SignalStack = Judged<judgeSignalStack>;
using AsyncRead = Judged<judgeAsyncRequest<true>>;
using AsyncWrite = Judged<judgeAsyncRequest<false>>;
using AsyncRequests = Judged<judgeAsyncRequests>;

} // namespace secheap::checks
