#include "Files.h"

#include "Error.h"

#include <fcntl.h>
#include <ostream>
#include <poll.h>
#include <unistd.h>

namespace secheap::command {
namespace {

/// Opening a FIFO would wait for its other end.
int openAtOnce(const std::string &Path, int Flags, const char *Failure) {
  int Descriptor = open(Path.c_str(), Flags | O_NONBLOCK | O_CLOEXEC | O_NOCTTY, 0666);
  if (Descriptor < 0)
    throw Error(withErrno(Failure + Path));
  fcntl(Descriptor, F_SETFL, Flags);
  return Descriptor;
}

int openForReading(const std::string &Path) {
  return Path == "-" ? dup(STDIN_FILENO) : openAtOnce(Path, O_RDONLY, "cannot read ");
}

} // namespace

InputFile::InputFile(const std::string &Path) : Buffer(openForReading(Path), std::ios::in) {
  // A pipe is ready once it has data, or a writer has left it. Until then a read waits for a writer
  // that is there, and finds the end at once if there has been none.
  constexpr int PatienceMilliseconds = 1000;
  pollfd Wanted = {Buffer.fd(), POLLIN, 0};
  if (poll(&Wanted, 1, PatienceMilliseconds) == 0 && Stream.peek() == EOF &&
      poll(&Wanted, 1, 0) == 0 && !isatty(Buffer.fd()))
    throw Error("cannot read " + Path + ": it is a pipe that nobody writes to");
}

void appendToFile(const std::string &Path, const std::string &Text) {
  __gnu_cxx::stdio_filebuf<char> Buffer(
      openAtOnce(Path, O_WRONLY | O_CREAT | O_APPEND, "cannot write "), std::ios::app);
  if (std::ostream Stream(&Buffer); !(Stream << Text).flush())
    throw Error(withErrno("cannot write " + Path));
}

} // namespace secheap::command
