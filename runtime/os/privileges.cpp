#include "os/privileges.h"

#include "os/file.h"

#include <errno.h>
#include <linux/capability.h>
#include <sys/resource.h>

namespace secheap::os {
namespace {

// It once meant "no id", so no account has it. Whatever runs as `nobody` could signal a `nobody`.
constexpr uint32_t kNoOne = 65535;

struct IdKind {
  long get;
  long set;
  const char *map;
};
constexpr IdKind kUser = {SYS_getresuid, SYS_setresuid, "/proc/self/uid_map"};
constexpr IdKind kGroup = {SYS_getresgid, SYS_setresgid, "/proc/self/gid_map"};

// Each line of a user namespace's map has a first id, what that is outside, and a count.
uint32_t highestIdIn(const char *map) {
  char text[4096];
  const long bytes = File(map).read(text, sizeof text);
  uint32_t highest = 0;
  uint32_t fields[3] = {};
  for (long at = 0, field = 0; at < bytes; at++) {
    if (text[at] == '\n') {
      highest = max(highest, fields[0] + fields[2] - 1);
      field = fields[0] = fields[2] = 0;
    } else if (text[at] != ' ') {
      fields[field] = fields[field] * 10 + (text[at] - '0');
    } else if (at != 0 && text[at - 1] >= '0' && field < 2) {
      field++;
    }
  }
  return highest;
}

long settle(const IdKind &kind, bool mayChoose) {
  const auto become = [&](uint32_t id) { return call(kind.set, id, id, id); };
  if (mayChoose) {
    long result = become(kNoOne);
    if (result == -EINVAL) // The user namespace lacks it.
      result = become(highestIdIn(kind.map));
    if (result != -EINVAL)
      return result;
  }
  uint32_t real = 0;
  uint32_t effective = 0;
  uint32_t saved = 0;
  call(kind.get, &real, &effective, &saved);
  if (real == effective && real == saved)
    return 0;
  // A set-uid program returns to its real id, and one that root has started leaves that.
  return become(real != 0 ? real : max(effective, saved));
}

} // namespace

long giveUpPrivileges() {
  __user_cap_header_struct header = {_LINUX_CAPABILITY_VERSION_3, 0};
  __user_cap_data_struct sets[_LINUX_CAPABILITY_U32S_3] = {};
  long result = call(SYS_capget, &header, sets);
  const auto has = [&](unsigned capability) { return (sets[0].permitted >> capability & 1) != 0; };
  // After seteuid they are out of force, but not gone.
  if (sets[0].effective != sets[0].permitted) {
    sets[0].effective = sets[0].permitted;
    result = min(result, call(SYS_capset, &header, sets));
  }
  // The limit does not bind root, and all such helpers count towards that of their one id.
  if (const rlimit none = {RLIM_INFINITY, RLIM_INFINITY}; has(CAP_SYS_RESOURCE))
    call(SYS_prlimit64, 0, RLIMIT_NPROC, &none, 0);
  // Where a user namespace forbids this, it forbids the program too.
  if (has(CAP_SETGID))
    call(SYS_setgroups, 0, 0);
  result = min(result, settle(kGroup, has(CAP_SETGID)));
  result = min(result, settle(kUser, has(CAP_SETUID)));
  if ((sets[0].permitted | sets[1].permitted | sets[0].inheritable | sets[1].inheritable) == 0)
    return result;
  sets[0] = sets[1] = {};
  return min(result, call(SYS_capset, &header, sets));
}

} // namespace secheap::os
