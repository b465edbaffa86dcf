#include "report/ending.h"

#include "os/code.h"
#include "os/elf_file.h"
#include "os/libc.h"
#include "os/module.h"
#include "os/sandbox.h"
#include "os/syscall.h"
#include "report/unwind/walk.h"

#include <stdlib.h>

namespace secheap::report {
namespace {

SECHEAP_THREAD_LOCAL bool hasAborted; // The handler may have jumped out since.
void *unplacedMessage;                // A static program's, until its report has been written.

// A program that names the variable may have a copy of it, which a debugger finds first too.
void **findAbortMessage() {
  void *copy = _r_debug.r_map ? os::Module(*_r_debug.r_map).addressOf("__abort_msg") : nullptr;
  return copy ? static_cast<void **>(copy) : os::libc->abortMessage;
}

// The archive cannot name the variable for a static program's sake. In any other that would bind to
// a private version of libc.so, or, if hidden, be refused by gold and mold.
void placeInStaticProgram(void *message) {
  os::Code code;
  if (!os::maySurvive({SYS_openat, SYS_lseek, SYS_mmap, SYS_close, SYS_munmap}) ||
      !os::findCode(addressOf(&abortForError), code))
    return;
  const os::ElfFile file(os::kOwnProgram);
  const uintptr_t variable = file.variableNamed("__abort_msg");
  if (variable != 0 && file.buildId() == code.buildId())
    *pointerTo<void *>(code.bias + variable) = message;
}

} // namespace

void leaveAbortMessage(Text words) {
  // glibc unmaps it by this size, if a later message takes its place.
  struct Message {
    unsigned mappedBytes;
    char text[1];
  };
  const size_t bytes = alignUp(sizeof(Message) + words.size, os::pageSize());
  auto *message =
      pointerTo<Message>(os::mapAligned(bytes, os::pageSize(), os::Protection::ReadWrite));
  if (!message)
    return;
  message->mappedBytes = static_cast<unsigned>(bytes);
  TextBuffer(message->text, words.size + 1).add(words);
  void **variable = findAbortMessage();
  *(variable ? variable : &unplacedMessage) = message;
}

// GCC would otherwise move the call into a cold part, which has a frame description of its own.
SECHEAP_COLD SECHEAP_NOINLINE void abortForError() {
  hasAborted = true;
  if (unplacedMessage)
    placeInStaticProgram(unplacedMessage);
  abort();
}

bool isInCrashHandler() { return hasAborted && isCalledFrom(addressOf(&abortForError)); }

bool isCalledFrom(uintptr_t function) {
  constexpr size_t kMostSteps = 256;
  unwind::Walk walk(unwind::Registers::here(), {});
  for (size_t steps = 0; steps < kMostSteps && walk.step(); steps++)
    if (unwind::shareFunction(walk.now.pc, function))
      return true;
  return false;
}

} // namespace secheap::report
