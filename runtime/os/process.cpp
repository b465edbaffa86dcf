#include "os/process.h"

#include "os/file.h"
#include "os/libc.h"
#include "os/module.h"
#include "os/syscall.h"

#include <elf.h>
#include <errno.h>
#include <sys/random.h>
#include <unistd.h>

extern "C" void *__libc_stack_end;

namespace secheap {
namespace os {
namespace {

// A program that names __libc_stack_end has a copy of it, which is empty while the loader
// relocates.
char **baseOfStack() {
  constexpr SymbolName kName = "__libc_stack_end";
  void *base = __libc_stack_end;
  if (!base)
    forEachModule([&](const Module &module) {
      const void *variable = module.addressOf(kName);
      return variable && (base = *static_cast<void *const *>(variable));
    });
  return static_cast<char **>(base);
}

} // namespace

int processId() { return static_cast<int>(call(SYS_getpid)); }

uintptr_t auxiliaryValue(unsigned long type) {
  const int savedErrno = errno;
  const uintptr_t value = libc->services.getauxval(type);
  errno = savedErrno;
  return value;
}

bool isPrivileged() { return auxiliaryValue(AT_SECURE) != 0; }

const char *environmentValue(Text name) {
  char **entries = environ;
  if (!entries) {
    // In .preinit_array libc has not set it yet. The kernel left argc, argv and the environment
    // at the base of the stack.
    char **words = baseOfStack();
    entries = words + addressOf(words[0]) + 2;
  }
  for (; *entries; entries++) {
    size_t same = 0;
    while (same < name.size && (*entries)[same] == name[same])
      same++;
    if (same == name.size && (*entries)[same] == '=')
      return *entries + same + 1;
  }
  return nullptr;
}

unsigned processorCount() {
  uint64_t mask[16];
  const long bytes = call(SYS_sched_getaffinity, 0, sizeof mask, mask);
  if (failed(bytes))
    return bytes == -EINVAL ? sizeof mask * 8 : 1; // EINVAL: more than the mask holds.
  unsigned count = 0;
  for (size_t word = 0; word < bytes / sizeof *mask; word++)
    count += countBits(mask[word]);
  return max(count, 1U);
}

long takeFreshSeed(ChaChaKey &key) {
  key = {};
  constexpr long kBytes = sizeof key.words;
  const long result = call(SYS_getrandom, key.words, kBytes, GRND_NONBLOCK);
  const bool isFilled = result == kBytes || File("/dev/urandom").read(key.words, kBytes) == kBytes;
  // Where both are forbidden, the 16 bytes that every program gets at exec remain.
  if (const uintptr_t atExec = auxiliaryValue(AT_RANDOM))
    for (size_t word = 0; word < 4; word++)
      key.words[word] ^= loadFrom<uint32_t>(atExec + word * sizeof(uint32_t));
  return isFilled ? 0 : failed(result) ? result : -EIO;
}

void writeAll(int descriptor, Text text) {
  while (!text.empty()) {
    const long written = call(SYS_write, descriptor, text.data, text.size);
    if (written > 0)
      text = text.from(written);
    else if (written != -EINTR)
      return;
  }
}

void refuseToStart(Text line) {
  writeAll(STDERR_FILENO, line);
  call(SYS_exit_group, 127);
  __builtin_trap();
}

} // namespace os

void failAssertion(const char *condition, const char *file, int line) {
  FixedText<512> message;
  message.add("SecHeap: broken invariant at ").add(file).add(':').decimal(line);
  os::writeAll(STDERR_FILENO, message.add(": ").add(condition).add('\n').text());
  __builtin_trap();
}

} // namespace secheap
