#include "report/host.h"

#include "os/process.h"
#include "os/syscall.h"

#include <elf.h>
#include <fcntl.h>
#include <limits.h>
#include <sys/utsname.h>

namespace secheap::report {
namespace {

SECHEAP_BULKY utsname names;

Text startedAs() {
  const uintptr_t path = os::auxiliaryValue(AT_EXECFN);
  return path != 0 ? pointerTo<char>(path) : "";
}

} // namespace

void noteHostName() { os::call(SYS_uname, &names); }

Text hostName() { return names.nodename; }

void addProgramPath(TextBuffer &out) {
  SECHEAP_BULKY static char path[PATH_MAX];
  const long size = os::call(SYS_readlinkat, AT_FDCWD, os::kOwnProgram, path, sizeof path);
  const Text found = size > 0 ? Text(path, size) : startedAs();
  // The kernel adds this once an upgrade has replaced the file.
  constexpr Text kReplaced = " (deleted)";
  out.add(found.endsWith(kReplaced) ? found.first(found.size - kReplaced.size) : found);
}

const char *pathToOpen(const os::Code &code) {
  return code.isProgram() ? os::kOwnProgram : code.path;
}

Text fileNameOf(const os::Code &code) {
  return (code.isProgram() ? startedAs() : Text(code.path)).fileName();
}

} // namespace secheap::report
