#include "bind/patch.h"

#include "os/memory.h"
#include "os/syscall.h"

#include <fcntl.h>
#include <sys/mman.h>

namespace secheap::bind {

long Patch::open() {
  if (way != Way::Untried)
    return way == Way::None ? refusal : 0;
  // Code that shares these pages may be running.
  refusal = os::call(SYS_mprotect, pages.low, pages.bytes(),
                     PROT_READ | PROT_WRITE | (isCode ? PROT_EXEC : 0));
  if (refusal == 0) {
    way = Way::Unprotected;
    return 0;
  }
  // MemoryDenyWriteExecute and sealed mappings refuse that, but not a debugger's way.
  file = os::call(SYS_openat, AT_FDCWD, "/proc/self/mem", O_RDWR | O_CLOEXEC);
  way = Way::ThroughProc;
  if (const auto first = loadFrom<char>(pages.low); writeThroughProc(pages.low, &first, 1) != 0)
    way = Way::None;
  return way == Way::None ? refusal : 0;
}

Patch::~Patch() {
  if (way == Way::Unprotected)
    os::protect(pages.low, pages.bytes(),
                isCode ? os::Protection::ReadExecute : os::Protection::Read);
  if (!os::failed(file))
    os::call(SYS_close, file);
}

void Patch::prepare(Range part) const {
  if (way == Way::Unprotected)
    os::populate(part.low, part.bytes());
}

long Patch::writeThroughProc(uintptr_t place, const void *from, size_t bytes) const {
  const bool isWritten = way == Way::ThroughProc && os::call(SYS_pwrite64, file, from, bytes,
                                                             place) == static_cast<long>(bytes);
  return isWritten ? 0 : refusal;
}

} // namespace secheap::bind
