#include "checks/stream.h"

namespace secheap::checks {

bool readLineFor(const Call &call, char *line) {
  const size_t room = call.roomOf(0);
  size_t length = 0;
  auto store = [&](int each) {
    if (length == room)
      judge(call, 0, room + 1);
    line[length++] = static_cast<char>(each);
  };

  flockfile(stdin);
  const Cleanup unlock([](void *stream) { funlockfile(static_cast<FILE *>(stream)); }, stdin);
  const bool hadFailed = ferror_unlocked(stdin);
  int each = getc_unlocked(stdin);
  if (each == EOF)
    return false;
  for (; each != EOF && each != '\n'; each = getc_unlocked(stdin))
    store(each);
  if (!hadFailed && ferror_unlocked(stdin))
    return false;
  store('\0');
  return true;
}

} // namespace secheap::checks
