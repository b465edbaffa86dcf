#include "test_kernel.h"

#include "os/syscall.h"

#include <cerrno>
#include <sys/mman.h>
#include <unistd.h>

namespace secheap {

test::Kernel test::kernel;

namespace {

long perform(long number, long a, long b, long c, long d, long e, long f) {
  auto *address = reinterpret_cast<void *>(a);
  if (number == SYS_mmap)
    return reinterpret_cast<long>(
        mmap(address, b, static_cast<int>(c), static_cast<int>(d), static_cast<int>(e), f));
  return number == SYS_munmap ? munmap(address, b) : syscall(number, a, b, c, d, e, f);
}

} // namespace

long os::invoke(long number, long a, long b, long c, long d, long e, long f) {
  using test::kernel;
  if (number == kernel.failingCall) {
    const size_t turn = kernel.callsSeen++;
    if (turn >= kernel.firstFailing && turn <= kernel.lastFailing) {
      kernel.failures++;
      return -ENOMEM;
    }
  }
  const int savedErrno = errno;
  long result = perform(number, a, b, c, d, e, f);
  // Relaxed, or this count would order the threads and hide their races.
  if (result == -1)
    result = -errno;
  else if (number == SYS_mmap && !(d & MAP_FIXED)) // That replaces what was mapped.
    kernel.mappedBytes.fetch_add(b, std::memory_order_relaxed);
  else if (number == SYS_munmap || number == SYS_mremap) // A move lands on mapped addresses.
    kernel.mappedBytes.fetch_sub(b, std::memory_order_relaxed);
  errno = savedErrno;
  return result;
}

} // namespace secheap
