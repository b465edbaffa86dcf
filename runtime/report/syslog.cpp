#include "report/syslog.h"

#include "os/process.h"
#include "os/syscall.h"

#include <errno.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <sys/un.h>
#include <syslog.h>

namespace secheap::report {
namespace {

long connectTo(Text path, int type) {
  const long descriptor = os::call(SYS_socket, AF_UNIX, type | SOCK_CLOEXEC, 0);
  if (os::failed(descriptor))
    return descriptor;
  const timeval patience = {1, 0}; // A stalled daemon must not hold up the program.
  os::call(SYS_setsockopt, descriptor, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience);
  sockaddr_un address = {AF_UNIX, {}};
  TextBuffer(address.sun_path, sizeof address.sun_path).add(path);
  const long result = os::call(SYS_connect, descriptor, &address, sizeof address);
  if (!os::failed(result))
    return descriptor;
  os::call(SYS_close, descriptor);
  return result;
}

iovec partOf(Text text) { return {const_cast<char *>(text.data), text.size}; }

} // namespace

long connectToSyslog(Text socketPath) {
  const long descriptor = connectTo(socketPath, SOCK_DGRAM);
  return descriptor == -EPROTOTYPE ? connectTo(socketPath, SOCK_STREAM) : descriptor;
}

long sendToSyslog(long descriptor, Text lines) {
  int type = SOCK_DGRAM;
  socklen_t size = sizeof type;
  os::call(SYS_getsockopt, descriptor, SOL_SOCKET, SO_TYPE, &type, &size);
  const bool stream = type == SOCK_STREAM;

  FixedText<48> header;
  header.add('<').decimal(LOG_USER | LOG_ERR).add(">secheap[").decimal(os::processId()).add("]: ");
  long result = 0;
  while (!lines.empty() && !os::failed(result)) {
    const Text line = lines.first(lines.find('\n'));
    lines = lines.from(line.size + 1);
    // On a stream, a zero byte ends each message.
    iovec parts[] = {partOf(header.text()), partOf(line), partOf({"", 1})};
    msghdr message = {};
    message.msg_iov = parts;
    message.msg_iovlen = stream ? 3 : 2;
    result = os::call(SYS_sendmsg, descriptor, &message, MSG_NOSIGNAL);
  }
  return min(result, 0L);
}

} // namespace secheap::report
