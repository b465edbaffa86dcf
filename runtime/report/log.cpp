#include "report/log.h"

#include "options/options.h"
#include "os/libc.h"
#include "os/process.h"
#include "os/sandbox.h"
#include "os/syscall.h"
#include "report/ending.h"
#include "report/error.h"
#include "report/host.h"
#include "report/json.h"
#include "report/kept_file.h"
#include "report/syslog.h"
#include "report/turn.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <unistd.h>

namespace secheap::report {
namespace {

constexpr size_t kMostNotice = 2048;
constexpr size_t kNoticeBytes = 6 * kMostNotice + 64;

struct Directory {
  char path[PATH_MAX]; // Empty if it is not known.
};
SECHEAP_SEALED os::Sealed<Directory> startDirectory;

KeptFile keptError, keptLog;
FileIdentity keptRoot; // The root directory at the time.
int keptFor;           // That process's id.

bool warnedOfFailure;

Text logPath() { return options->log_path; }
bool logsToStandardError() { return logPath().empty() || logPath().equalsIgnoringCase("stderr"); }
bool logsToSyslog() { return logPath().equalsIgnoringCase("syslog"); }

// 0 if the time ran out, or -errno.
long awaitRoom(long descriptor) {
  pollfd wanted = {static_cast<int>(descriptor), POLLOUT, 0};
  timespec patience = {5, 0};
  return os::call(SYS_ppoll, &wanted, 1, Turn::isEnding() ? &Turn::lastPatience : &patience);
}

long writeWhole(long descriptor, Text text) {
  // A pipe that has room takes PIPE_BUF bytes without blocking.
  const bool mustNotBlock =
      Turn::isEnding() && os::call(SYS_lseek, descriptor, 0, SEEK_CUR) == -ESPIPE;
  while (!text.empty()) {
    if (mustNotBlock && awaitRoom(descriptor) == 0)
      return -EAGAIN;
    const long written = os::call(SYS_write, descriptor, text.data,
                                  mustNotBlock ? min<size_t>(text.size, PIPE_BUF) : text.size);
    if (written > 0)
      text = text.from(written);
    else if (written == -EAGAIN ? awaitRoom(descriptor) <= 0 : written != -EINTR)
      return written == 0 ? -EIO : written;
  }
  return 0;
}

void writeToStandardError(Text lines) {
  if (writeWhole(STDERR_FILENO, lines) == -EBADF && keptError.isOpen())
    writeWhole(keptError.descriptor(), lines);
}

void expandPath(TextBuffer &out) {
  Text rest = logPath();
  if (!rest.startsWith("/"))
    out.add(startDirectory->path).add('/');
  while (!rest.empty()) {
    const bool escaped = rest.startsWith("%p") || rest.startsWith("%%");
    if (rest.startsWith("%p"))
      out.decimal(os::processId());
    else
      out.add(rest[0]);
    rest = rest.from(escaped ? 2 : 1);
  }
}

long openLog() {
  if (logsToSyslog())
    return connectToSyslog("/dev/log");
  // The caller of a set-uid program chooses its directory.
  if (!logPath().startsWith("/") && (os::isPrivileged() || startDirectory->path[0] != '/'))
    return -EACCES;
  // The kernel refuses a path that was cut to this length.
  SECHEAP_BULKY static char storage[PATH_MAX + 1];
  TextBuffer path(storage, sizeof storage);
  expandPath(path);
  // Without O_NONBLOCK, a FIFO that nobody reads would stop the program.
  const int flags = O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC | O_NOCTTY | O_NONBLOCK |
                    (os::isPrivileged() ? O_NOFOLLOW : 0);
  return os::call(SYS_openat, AT_FDCWD, path.terminated(), flags, 0600);
}

long writeThrough(long descriptor, Text lines) {
  return logsToSyslog() ? sendToSyslog(descriptor, lines) : writeWhole(descriptor, lines);
}

// The path comes first, so that the log can be rotated. In another root it names another file.
long appendToLog(Text lines) {
  const bool isKept = keptLog.isOpen();
  if (isKept && !(FileIdentity::ofRoot() == keptRoot))
    return writeThrough(keptLog.descriptor(), lines);
  const long descriptor = openLog();
  if (os::failed(descriptor))
    return isKept ? writeThrough(keptLog.descriptor(), lines) : descriptor;
  const long result = writeThrough(descriptor, lines);
  os::call(SYS_close, descriptor);
  return result;
}

Text formatNotice(char (&storage)[kNoticeBytes], bool isWarning, Text message) {
  TextBuffer out(storage, sizeof storage);
  message = message.first(kMostNotice);
  if (options->log_format == LogFormat::Json)
    jsonString(jsonKey(openJsonLine(out), isWarning ? "warning" : "message"), message).add('}');
  else if (isWarning)
    out.add("==").decimal(os::processId()).add("==WARNING: SecHeap: ").add(message);
  else
    out.add(message);
  return out.add('\n').text();
}

void warnOfFailure(long result) {
  SECHEAP_BULKY static char words[kMostNotice];
  SECHEAP_BULKY static char storage[kNoticeBytes];
  TextBuffer message(words, sizeof words);
  addFailure(message.add("cannot write to log_path '").printable(logPath()).add("': "), result);
  writeToStandardError(formatNotice(storage, true, message.add("; using standard error").text()));
}

void writeNotice(bool isWarning, Text message) {
  SECHEAP_BULKY static char storage[kNoticeBytes];
  const Turn turn;
  if (turn.granted())
    writeToLog(formatNotice(storage, isWarning, message));
}

} // namespace

void startLog() {
  if (options->log_format == LogFormat::Json)
    noteHostName();
  if (logsToStandardError() || logsToSyslog() || logPath().startsWith("/"))
    return;
  os::call(SYS_getcwd, startDirectory.value.path, sizeof startDirectory->path);
}

void keepStandardError() {
  if (logsToStandardError())
    keptError.copy(STDERR_FILENO);
}

void keepLog() {
  if (logsToStandardError() || !mayLog())
    return;
  const Turn turn;
  if (!turn.granted())
    return;
  // A forked worker gets a file of its own, where it still can.
  const bool isOwn = keptFor == os::processId() || !logPath().contains("%p");
  if (keptLog.isOpen() && (isOwn || !(FileIdentity::ofRoot() == keptRoot)))
    return;
  const long descriptor = openLog();
  if (os::failed(descriptor))
    return;
  keptLog.copy(descriptor);
  os::call(SYS_close, descriptor);
  keptRoot = FileIdentity::ofRoot();
  keptFor = os::processId();
}

void keepLogBeforeLeaving(unsigned user) {
  constexpr unsigned kUnchanged = -1;
  if (!logsToStandardError() && user != kUnchanged && os::call(SYS_geteuid) != user)
    keepLog();
}

void keepLogBeforeCall(int number, const uintptr_t *arguments) {
  if (number == SYS_chroot || number == SYS_pivot_root)
    keepLog();
  else if (number == SYS_setuid || number == SYS_setfsuid)
    keepLogBeforeLeaving(arguments[0]);
  else if (number == SYS_setreuid || number == SYS_setresuid)
    keepLogBeforeLeaving(arguments[1]);
}

void keepLogInAdvance() {
  if (!logsToStandardError() && os::call(SYS_geteuid) == 0)
    keepLog();
}

void writeToLog(Text lines) {
  if (!logsToStandardError()) {
    const long result = appendToLog(lines);
    if (result == 0)
      return;
    if (!warnedOfFailure)
      warnOfFailure(result);
    warnedOfFailure = true;
  }
  writeToStandardError(lines);
}

TextBuffer &addFailure(TextBuffer &out, long result) {
  if (const char *words = os::describeError(static_cast<int>(-result)))
    return out.add(words);
  return out.add("error ").decimal(-result);
}

void warn(Text message) { writeNotice(true, message); }

void abortWith(Text message) {
  Turn turn;
  turn.beginEnding();
  leaveAbortMessage(message);
  warn(message);
  turn.abortProcess();
}

void print(Text line) { writeNotice(false, line); }

void printMember(Text key, Text value) {
  const size_t bytes = alignUp(key.size + value.size + kNoticeBytes, os::pageSize());
  const uintptr_t storage = os::mapAligned(bytes, os::pageSize(), os::Protection::ReadWrite);
  if (storage == 0)
    return;
  TextBuffer out(pointerTo<char>(storage), bytes);
  if (const Turn turn; turn.granted())
    writeToLog(jsonKey(openJsonLine(out), key).add(value).add("}\n").text());
  os::unmap(storage, bytes);
}

bool mayLog() {
  return os::maySurvive(
             {SYS_rt_sigpending, SYS_rt_sigprocmask, SYS_getpid, SYS_gettid, SYS_write}) &&
         (logsToStandardError() ||
          os::maySurvive({logsToSyslog() ? SYS_socket : SYS_openat, SYS_close}));
}

} // namespace secheap::report
