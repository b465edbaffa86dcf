// A file that is open for reading while this lives.
#pragma once

#include "base/text.h"
#include "os/syscall.h"

#include <fcntl.h>

namespace secheap::os {

class File {
public:
  explicit File(const char *path)
      : descriptor(call(SYS_openat, AT_FDCWD, path, O_RDONLY | O_CLOEXEC)) {}
  ~File() {
    if (isOpen())
      call(SYS_close, descriptor);
  }
  File(const File &) = delete;
  File &operator=(const File &) = delete;

  bool isOpen() const { return !failed(descriptor); }

  // These return the number of bytes, or -errno.
  long read(void *to, size_t bytes) const { return call(SYS_read, descriptor, to, bytes); }
  long readAt(void *to, size_t bytes, size_t offset) const {
    return call(SYS_pread64, descriptor, to, bytes, offset);
  }
  long control(unsigned long request, void *argument) const {
    return call(SYS_ioctl, descriptor, request, argument);
  }
  long readEntries(void *to, size_t bytes) const {
    return call(SYS_getdents64, descriptor, to, bytes);
  }

private:
  long descriptor;
};

} // namespace secheap::os
