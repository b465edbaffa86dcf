#include "report/kept_file.h"

#include "base/bits.h"
#include "os/syscall.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace secheap::report {

FileIdentity FileIdentity::of(long descriptor) {
  struct stat status;
  if (os::call(SYS_fstat, descriptor, &status) != 0)
    return {};
  return {status.st_dev, status.st_ino};
}

FileIdentity FileIdentity::ofRoot() {
  struct stat status;
  if (os::call(SYS_newfstatat, AT_FDCWD, "/", &status, 0) != 0)
    return {};
  return {status.st_dev, status.st_ino};
}

void KeptFile::copy(long original) {
  if (isOpen())
    os::call(SYS_close, number);
  number = 0;
  identity = FileIdentity::of(original);
  // Far from the numbers that the program's own files get, if the limit allows.
  for (int least = 512; least > STDERR_FILENO && number == 0; least /= 2)
    number = max(os::call(SYS_fcntl, original, F_DUPFD_CLOEXEC, least), 0L);
}

} // namespace secheap::report
