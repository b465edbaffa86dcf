// Puts errno back as it was, at the end of a scope.
#pragma once

#include <errno.h>

namespace secheap {

class KeptErrno {
public:
  KeptErrno() = default;
  KeptErrno(const KeptErrno &) = delete;
  KeptErrno &operator=(const KeptErrno &) = delete;
  ~KeptErrno() { errno = saved; }

private:
  int saved = errno;
};

} // namespace secheap
