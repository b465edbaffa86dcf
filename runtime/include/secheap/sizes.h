// How many bytes of glibc's types its functions touch, on both supported targets. Where that is
// less than the whole type, a shorter object passes. checks/sizes.cpp holds these to the headers.
#pragma once

#include "secheap/access.h"

namespace secheap::abi::size {

// Scalars.
inline constexpr Count kInt = fixed(4);
inline constexpr Count kWord = fixed(8);

// Files.
inline constexpr Count kStatx = fixed(256);
inline constexpr Count kStatfs = fixed(120);
inline constexpr Count kStatvfs = fixed(112);
inline constexpr Count kFileTimes = fixed(32);
inline constexpr Count kUtimbuf = fixed(16);
inline constexpr Count kFileHandle = fixed(8);
inline constexpr Count kDirectoryEntry = fixed(280);
inline constexpr Count kMountEntry = fixed(40);
inline constexpr Count kMountOptions = fixed(32);
inline constexpr Count kGlob = fixed(28);
inline constexpr Count kWords = fixed(24);
inline constexpr Count kPollEntry = fixed(8);

// Processes and signals. Of a sigset_t, most calls use only the kernel's 64 bits.
inline constexpr Count kUsage = fixed(144);
inline constexpr Count kLimit = fixed(16);
inline constexpr Count kTimes = fixed(32);
inline constexpr Count kSystemInfo = fixed(112);
inline constexpr Count kSystemName = fixed(390);
inline constexpr Count kSpawnActions = fixed(80);
inline constexpr Count kSpawnAttributes = fixed(336);
inline constexpr Count kSignalMask = fixed(8);
inline constexpr Count kSignalSet = fixed(128);
inline constexpr Count kNewAction = fixed(140);
inline constexpr Count kOldAction = fixed(152);
inline constexpr Count kSignalInfo = fixed(128);
inline constexpr Count kSignalCode = fixed(12);
inline constexpr Count kChildInfo = fixed(28);
inline constexpr Count kSignalStack = fixed(24);
inline constexpr Count kSignalEvent = fixed(32);

// Threads. A pthread_attr_t is longer on AArch64, by bytes that only its initializers touch.
inline constexpr Count kThreadAttributes = fixed(56);
inline constexpr Count kMutexHead = fixed(20);
inline constexpr Count kCondition = fixed(48);
inline constexpr Count kReadWriteLock = fixed(56);

// Time.
inline constexpr Count kTimespec = fixed(16);
inline constexpr Count kTimeval = fixed(16);
inline constexpr Count kTimezone = fixed(8);
inline constexpr Count kTimer = fixed(32);
inline constexpr Count kTm = fixed(56);
inline constexpr Count kTmToWeekday = fixed(28);
inline constexpr Count kTimex = fixed(208);
inline constexpr Count kTimeb = fixed(14);
inline constexpr Count kNtpTime = fixed(72);

// Terminals.
inline constexpr Count kTermios = fixed(60);
inline constexpr Count kTermiosToKeys = fixed(36);
inline constexpr Count kTermiosToFlags = fixed(12);
inline constexpr Count kWindowSize = fixed(8);

// Entries of databases.
inline constexpr Count kUser = fixed(48);
inline constexpr Count kGroup = fixed(32);
inline constexpr Count kShadow = fixed(72);
inline constexpr Count kShadowGroup = fixed(32);
inline constexpr Count kAlias = fixed(28);
inline constexpr Count kHost = fixed(32);
inline constexpr Count kNetwork = fixed(24);
inline constexpr Count kService = fixed(32);
inline constexpr Count kProtocol = fixed(20);
inline constexpr Count kRpc = fixed(20);
inline constexpr Count kLoginToLine = fixed(40);
inline constexpr Count kLoginToHost = fixed(332);

// The network.
inline constexpr Count kHints = fixed(16);
inline constexpr Count kAddressInfo = fixed(48);
inline constexpr Count kAddressRequest = fixed(36);
inline constexpr Count kEthernet = fixed(6);
inline constexpr Count kResolver = fixed(508);
inline constexpr Count kInterfaceName = fixed(16);

// Between processes.
inline constexpr Count kQueueAttributes = fixed(64);
inline constexpr Count kQueueStatus = fixed(120);
inline constexpr Count kSegmentStatus = fixed(112);
inline constexpr Count kSemaphoreStep = fixed(6);
inline constexpr Count kAsyncRequest = fixed(136);
inline constexpr Count kAsyncSettings = fixed(28);

// The rest.
inline constexpr Count kRegex = fixed(57);
inline constexpr Count kMatch = fixed(8);
inline constexpr Count kSeed = fixed(6);
inline constexpr Count kRandomData = fixed(48);
inline constexpr Count kRand48Data = fixed(24);
inline constexpr Count kHashTable = fixed(16);
inline constexpr Count kLinks = fixed(16);
inline constexpr Count kStreamBuffer = fixed(8192);

} // namespace secheap::abi::size
