// Holds the sizes that rows name to the real headers.
#include "secheap/sizes.h"

#include <aio.h>
#include <aliases.h>
#include <dirent.h>
#include <fcntl.h>
#include <glob.h>
#include <grp.h>
#include <gshadow.h>
#include <mntent.h>
#include <mqueue.h>
#include <net/if.h>
#include <netdb.h>
#include <netinet/ether.h>
#include <poll.h>
#include <pthread.h>
#include <pwd.h>
#include <regex.h>
#include <resolv.h>
#include <search.h>
#include <shadow.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/msg.h>
#include <sys/resource.h>
#include <sys/sem.h>
#include <sys/shm.h>
#include <sys/stat.h>
#include <sys/statfs.h>
#include <sys/statvfs.h>
#include <sys/sysinfo.h>
#include <sys/time.h>
#include <sys/timeb.h>
#include <sys/times.h>
#include <sys/timex.h>
#include <sys/utsname.h>
#include <termios.h>
#include <time.h>
#include <utime.h>
#include <utmp.h>
#include <wordexp.h>

#define END_OF(Type, member) (offsetof(Type, member) + sizeof(static_cast<Type *>(nullptr)->member))

using namespace secheap::abi::size;

// NOLINTBEGIN(bugprone-sizeof-expression): some of the members are pointers.
static_assert(kInt.factor == sizeof(int));
static_assert(kWord.factor == sizeof(void *));
static_assert(kStatx.factor == sizeof(struct statx));
static_assert(kStatfs.factor == sizeof(struct statfs));
static_assert(kStatvfs.factor == sizeof(struct statvfs));
static_assert(kFileTimes.factor == 2 * sizeof(struct timespec));
static_assert(kUtimbuf.factor == sizeof(struct utimbuf));
static_assert(kFileHandle.factor == sizeof(struct file_handle));
static_assert(kDirectoryEntry.factor == sizeof(struct dirent));
static_assert(kMountEntry.factor == sizeof(struct mntent));
static_assert(kMountOptions.factor == END_OF(struct mntent, mnt_opts));
static_assert(kGlob.factor == END_OF(glob_t, gl_flags));
static_assert(kWords.factor == sizeof(wordexp_t));
static_assert(kPollEntry.factor == sizeof(struct pollfd));
static_assert(kUsage.factor == sizeof(struct rusage));
static_assert(kLimit.factor == sizeof(struct rlimit));
static_assert(kTimes.factor == sizeof(struct tms));
static_assert(kSystemInfo.factor == sizeof(struct sysinfo));
static_assert(kSystemName.factor == sizeof(struct utsname));
static_assert(kSpawnActions.factor == sizeof(posix_spawn_file_actions_t));
static_assert(kSpawnAttributes.factor == sizeof(posix_spawnattr_t));
static_assert(kSignalMask.factor == (NSIG - 1) / 8);
static_assert(kSignalSet.factor == sizeof(sigset_t));
static_assert(kNewAction.factor == END_OF(struct sigaction, sa_flags));
static_assert(kOldAction.factor == sizeof(struct sigaction));
static_assert(kSignalInfo.factor == sizeof(siginfo_t));
static_assert(kSignalCode.factor == END_OF(siginfo_t, si_code));
static_assert(kChildInfo.factor == END_OF(siginfo_t, si_status));
static_assert(kSignalStack.factor == sizeof(stack_t));
static_assert(kSignalEvent.factor == END_OF(struct sigevent, sigev_notify_attributes));
static_assert(kThreadAttributes.factor <= sizeof(pthread_attr_t));
static_assert(kMutexHead.factor == END_OF(pthread_mutex_t, __data.__kind));
static_assert(kCondition.factor == sizeof(pthread_cond_t));
static_assert(kReadWriteLock.factor == sizeof(pthread_rwlock_t));
static_assert(kTimespec.factor == sizeof(struct timespec));
static_assert(kTimeval.factor == sizeof(struct timeval));
static_assert(kTimezone.factor == sizeof(struct timezone));
static_assert(kTimer.factor == sizeof(struct itimerspec));
static_assert(kTm.factor == sizeof(struct tm));
static_assert(kTmToWeekday.factor == END_OF(struct tm, tm_wday));
static_assert(kTimex.factor == sizeof(struct timex));
static_assert(kTimeb.factor == END_OF(struct timeb, dstflag));
static_assert(kNtpTime.factor == sizeof(struct ntptimeval));
static_assert(kTermios.factor == sizeof(struct termios));
static_assert(kTermiosToKeys.factor == offsetof(struct termios, c_cc) + 19);
static_assert(kTermiosToFlags.factor == END_OF(struct termios, c_cflag));
static_assert(kWindowSize.factor == sizeof(struct winsize));
static_assert(kUser.factor == sizeof(struct passwd));
static_assert(kGroup.factor == sizeof(struct group));
static_assert(kShadow.factor == sizeof(struct spwd));
static_assert(kShadowGroup.factor == sizeof(struct sgrp));
static_assert(kAlias.factor == END_OF(struct aliasent, alias_local));
static_assert(kHost.factor == sizeof(struct hostent));
static_assert(kNetwork.factor == sizeof(struct netent));
static_assert(kService.factor == sizeof(struct servent));
static_assert(kProtocol.factor == END_OF(struct protoent, p_proto));
static_assert(kRpc.factor == END_OF(struct rpcent, r_number));
static_assert(kLoginToLine.factor == END_OF(struct utmp, ut_line));
static_assert(kLoginToHost.factor == END_OF(struct utmp, ut_host));
static_assert(kHints.factor == END_OF(struct addrinfo, ai_protocol));
static_assert(kAddressInfo.factor == sizeof(struct addrinfo));
static_assert(kAddressRequest.factor == END_OF(struct gaicb, __return));
static_assert(kEthernet.factor == sizeof(struct ether_addr));
static_assert(kResolver.factor == END_OF(struct __res_state, _flags));
static_assert(kInterfaceName.factor == IF_NAMESIZE);
static_assert(kQueueAttributes.factor == sizeof(struct mq_attr));
static_assert(kQueueStatus.factor == sizeof(struct msqid_ds));
static_assert(kSegmentStatus.factor == sizeof(struct shmid_ds));
static_assert(kSemaphoreStep.factor == sizeof(struct sembuf));
static_assert(kAsyncRequest.factor == END_OF(struct aiocb, aio_offset));
static_assert(kAsyncSettings.factor == END_OF(struct aioinit, aio_idle_time));
static_assert(kRegex.factor == offsetof(regex_t, re_nsub) + sizeof(size_t) + 1);
static_assert(kMatch.factor == sizeof(regmatch_t));
static_assert(kSeed.factor == sizeof(unsigned short[3]));
static_assert(kRandomData.factor == sizeof(struct random_data));
static_assert(kRand48Data.factor == sizeof(struct drand48_data));
static_assert(kHashTable.factor == sizeof(struct hsearch_data));
static_assert(kLinks.factor == END_OF(struct qelem, q_back));
static_assert(kStreamBuffer.factor == BUFSIZ);
// NOLINTEND(bugprone-sizeof-expression)
