#include "options/host_file.h"

#include "os/syscall.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

namespace secheap {

// It is mapped only during start-up, and only if there is a file.
struct HostFile::Storage {
  char text[kMostOptionBytes + 1];
  char program[PATH_MAX];
};

void HostFile::open(bool isPrivileged) {
  contents.isPrivileged = isPrivileged;
  // O_NONBLOCK keeps a FIFO from waiting for a writer.
  const long descriptor =
      os::call(SYS_openat, AT_FDCWD, kHostFilePath, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
  if (!os::failed(descriptor)) {
    refusal = read(descriptor);
    os::call(SYS_close, descriptor);
  } else if (descriptor != -ENOENT &&
             !os::failed(os::call(SYS_faccessat, AT_FDCWD, kHostFilePath, F_OK))) {
    // A sandbox or a closed /etc refuses whether there is a file or not, hence the second look.
    refusal = descriptor == -EACCES ? "this process may not read it" : "it cannot be opened";
  }
}

// Returns why the file is refused, or null. It judges the open file, which no one can swap.
const char *HostFile::read(long descriptor) {
  constexpr const char *kUnreadable = "it cannot be read";
  struct stat facts;
  if (os::failed(os::call(SYS_fstat, descriptor, &facts)))
    return kUnreadable;
  if (!S_ISREG(facts.st_mode))
    return "it is not a regular file";
  if (facts.st_uid != 0)
    return "it does not belong to root";
  if (facts.st_mode & (S_IWGRP | S_IWOTH))
    return "others than root may write to it";

  const long mapped = os::call(SYS_mmap, 0, sizeof(Storage), PROT_READ | PROT_WRITE,
                               MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (os::failed(mapped))
    return kUnreadable;
  storage = pointerTo<Storage>(mapped);
  size_t size = 0;
  while (const long got =
             os::call(SYS_read, descriptor, storage->text + size, sizeof storage->text - size)) {
    if (os::failed(got))
      return kUnreadable;
    size += got;
  }
  if (size > kMostOptionBytes)
    return "it is longer than 64 KiB";
  const Text text(storage->text, size);
  if (text.find('\0') < size)
    return "it is not text in ASCII or UTF-8";
  contents.text = text;
  return nullptr;
}

void HostFile::findProgram(const char *startedAs) {
  if (contents.text.find('[') == contents.text.size)
    return;
  const long size = os::call(SYS_readlinkat, AT_FDCWD, "/proc/self/exe", storage->program,
                             sizeof storage->program);
  if (!os::failed(size))
    contents.program = {storage->program, static_cast<size_t>(size)};
  else if (startedAs && !contents.isPrivileged) // Its caller has chosen this path.
    contents.program = startedAs;
}

void HostFile::close() {
  if (storage)
    os::call(SYS_munmap, storage, sizeof(Storage));
  *this = {};
}

void HostFile::check(LineSink warn, void *context) const {
  if (FixedText<128> line; refusal)
    warn(line.add(kHostFilePath).add(" is ignored: ").add(refusal).text(), context);
  checkOptions(contents, warn, context);
}

} // namespace secheap
