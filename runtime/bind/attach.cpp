#include "bind/attach.h"

#include "bind/find_libc.h"
#include "bind/fork.h"
#include "bind/linked_libc.h"
#include "bind/same_function.h"
#include "map/page_map.h"
#include "os/libc.h"
#include "os/process.h"
#include "os/threads.h"
#include "report/error.h"
#include "report/lapse.h"

#include <malloc.h>

extern "C" SECHEAP_HIDDEN void *secheap_own_malloc(size_t);

namespace secheap::bind {
namespace {

Attachment attachment = {}; // A constant, since it is filled before any constructor runs.
bool isAttached;

void openHostFile() {
  attachment.hostFile.open(os::isPrivileged());
  attachment.hostFile.findProgram(pointerTo<char>(os::auxiliaryValue(AT_EXECFN)));
}

// This one option is needed before libc is changed.
bool asksExemption() {
  const HostOptions &host = attachment.hostFile.contents;
  const Text overrides = optionsOfUser();
  if (host.text.empty() && overrides.empty())
    return false;
  Options early;
  parseOptions(early, "", overrides, nullptr, nullptr, "", host);
  return early.exempt != 0;
}

bool attachToSharedLibc(bool isRelocating) {
  const os::Module libc = findSharedLibc();
  if (libc.empty())
    return false;
  const os::LibcSymbols symbols(libc);
  findFunctions(symbols);
  openHostFile();
  // Nothing can have allocated before the loader is done.
  struct mallinfo glibcHeap = {};
  if (!isRelocating && os::libc->code.holds(addressOf(os::libc->mallinfo)))
    glibcHeap = reinterpret_cast<struct mallinfo (*)()>(os::libc->mallinfo)();
  Standing &standing = attachment.standing;
  standing = findStanding(glibcHeap.arena != 0 || glibcHeap.hblks != 0, asksExemption());
  if (standing.hasHeap())
    attachment.rebound = rebindLibc(symbols, isRelocating, standing.role == Standing::Adopter);
  if (standing.role == Standing::Adopter && attachment.rebound.symbols != 0) {
    standing.role = Standing::Guest;
    standing.host = Standing::Libc;
  }
  // No code has run yet, and every thread will now come by way of bind/late_libraries.cpp.
  if (isRelocating && standing.hasHeap() && standing.hasStaticTls && os::libc->isSplit() &&
      attachment.rebound.symbols == 0 && attachment.rebound.bindings == 0)
    os::startAlone();
  return true;
}

void finish() {
  map::start();
  if (attachment.standing.hasHeap())
    registerForkHandlers();
  isAttached = true;
}

void doNothing() {}

} // namespace

// An IFUNC's resolver is the one piece of a module's code that the loader runs so early.
// NOLINTNEXTLINE(misc-use-internal-linkage): the attribute below names it.
extern "C" SECHEAP_HIDDEN auto secheap_attach_while_relocating() -> void (*)() {
  if (!isAttached && attachToSharedLibc(true))
    finish();
  return doNothing;
}
// NOLINTNEXTLINE(misc-use-internal-linkage): clang gives a static one no local binding.
SECHEAP_HIDDEN void resolvedEarly() __attribute__((ifunc("secheap_attach_while_relocating")));

Text optionsOfUser() {
  const char *value = os::isPrivileged() ? nullptr : os::environmentValue("SECHEAP_OPTIONS");
  return value ? value : "";
}

Attachment &attach() {
  resolvedEarly(); // The call is what gives the loader a relocation to resolve.
  if (isAttached) {
    // The serving copy may have come after a guest's first look, and its checks are to be called.
    if (attachment.standing.heapOwner)
      findFunctions(os::LibcSymbols(findSharedLibc()));
    return attachment;
  }
  if (!attachToSharedLibc(false)) {
    findLinkedLibc();
    openHostFile();
    attachment.standing.role =
        isSameFunction(&secheap_own_malloc, &malloc) ? Standing::Owner : Standing::Behind;
  }
  finish();
  return attachment;
}

void announceLapses(const Attachment &done) {
  using report::Lapse;
  const Standing &standing = done.standing;
  if (FixedText<256> line; !standing.rival.empty()) {
    line.add("the heap is not protected: the allocator of ").printable(standing.rival);
    report::announce(Lapse::Heap, line.add(" came before the runtime").text());
  }
  if (FixedText<256> line; standing.tool && standing.speaks) {
    line.add("the heap is not protected: the runtime stands aside, so that ").add(standing.tool);
    report::announce(Lapse::Heap, line.add(" sees every block").text());
  }
  const long refusal = done.rebound.symbols != 0 ? done.rebound.symbols : done.rebound.bindings;
  if (refusal == 0)
    return;
  if (standing.role == Standing::Adopter)
    report::abortWith("a module cannot be bound to the runtime's heap, and would mix it with "
                      "glibc's; link the runtime before libc, and do not hide its symbols");
  if (standing.hasHeap())
    report::announce(Lapse::Calls, "libc calls go unchecked: mprotect on the loader's tables",
                     refusal);
  else
    report::announce(Lapse::Heap,
                     "the heap is not protected: libc comes before the runtime, and mprotect on "
                     "its symbols",
                     refusal);
}

} // namespace secheap::bind
