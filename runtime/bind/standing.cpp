#include "bind/standing.h"

#include "shadow/allocator.h"

namespace secheap::bind {
namespace {

using os::Module;

constexpr os::SymbolName kMalloc = "malloc";

// ThreadSanitizer and its kin must see each allocation themselves, and own the address space.
bool isSanitizer(const Module &module) {
  constexpr os::SymbolName kInterceptor = "__interceptor_malloc";
  return module.find(kInterceptor) != nullptr;
}

bool hasMalloc(const Module &module) { return module.find(kMalloc) != nullptr; }

bool isHeaptrack(const Module &module) {
  constexpr os::SymbolName kInit = "heaptrack_init";
  return module.find(kInit) && hasMalloc(module);
}

// Each of valgrind's tools that replaces malloc brings a library of its own for that. Others, such
// as callgrind, bring only the core's, and run the runtime's heap as it is.
bool valgrindReplacesMalloc() {
  for (const link_map *each = _r_debug.r_map; each; each = each->l_next) {
    const Text name = Text(each->l_name ? each->l_name : "").fileName();
    if (name.startsWith("vgpreload_") && !name.startsWith("vgpreload_core"))
      return true;
    if (name.startsWith("libc.so")) // What is preloaded comes before it.
      break;
  }
  return false;
}

// What the modules show, in the order of symbol lookup. Each copy of the runtime sees the same.
struct Survey {
  Module program;
  Module firstAllocator;
  Module firstKeeper; // The first allocator before this copy that passes no calls on.
  const Copy *own = nullptr;
  const Copy *firstCopy = nullptr;
  const Copy *reachable = nullptr; // The first copy whose malloc a lookup can reach.
  const Copy *linked = nullptr;    // The first that the program itself holds or names.
  bool isOwnReachable = false;
  bool hasSanitizer = false;
  bool hasHeaptrack = false;
  bool isBeforeHeaptrack = false;
  bool isPastLibc = false;

  void add(const Module &module) {
    const bool isProgram = program.empty();
    if (isProgram)
      program = module;
    const bool allocates = !isPastLibc && hasMalloc(module);
    if (allocates && firstAllocator.empty())
      firstAllocator = module;
    if (const auto *copy = static_cast<const Copy *>(module.runtimeCopy())) {
      // A version script or --exclude-libs may have hidden the archive's symbols.
      reachable = !reachable && allocates ? copy : reachable;
      firstCopy = firstCopy ? firstCopy : copy;
      if (!linked && (isProgram || (module.ownName().startsWith("libsecheap.") &&
                                    program.needs(module.ownName()))))
        linked = copy;
      if (os::holdsRuntime(module)) {
        own = copy;
        isOwnReachable = allocates;
      }
    } else if (allocates) {
      if (!own && firstKeeper.empty() && !os::isLibc(module) && !shadow::leadsBackHere(module))
        firstKeeper = module;
      hasSanitizer = hasSanitizer || isSanitizer(module);
      if (isHeaptrack(module)) {
        hasHeaptrack = true;
        isBeforeHeaptrack = isOwnReachable;
      }
      isPastLibc = os::isLibc(module);
    }
  }

  // heaptrack passes each call on to the next malloc, so a copy behind it must not call it.
  Standing::Host hostUnderHeaptrack() const {
    if (!isOwnReachable)
      return Standing::Process;
    return isBeforeHeaptrack ? Standing::Heaptrack : Standing::Next;
  }

  // A program that defines malloc has made its choice. A library may be there by accident.
  Text asRival(const Module &allocator) const {
    if (allocator.bias() == program.bias())
      return {};
    const Text name = allocator.ownName();
    return name.empty() ? "a library" : name;
  }
};

Standing asGuest(Standing::Host host, bool speaks, Text rival = {}) {
  return {Standing::Guest, host, speaks, false, nullptr, rival};
}

Standing asGuestOfTool(const Survey &survey, const char *tool, Standing::Host host) {
  Standing standing = asGuest(host, survey.firstCopy == survey.own);
  standing.tool = tool;
  return standing;
}

// For the copy that is to have the heap, if any can.
Standing asCandidate(const Survey &survey, bool libcHasAllocated) {
  const Module &first = survey.firstAllocator;
  if (os::holdsRuntime(first))
    return {};
  // It would keep calling the functions of glibc's that it has found already.
  if (libcHasAllocated)
    return asGuest(Standing::Libc, true, "libc.so.6");
  if (!survey.isOwnReachable && !os::isLibc(first))
    return asGuest(Standing::Process, true, survey.asRival(first));
  Standing standing;
  standing.role = survey.isOwnReachable ? Standing::Behind : Standing::Adopter;
  if (standing.role == Standing::Behind && !survey.firstKeeper.empty())
    standing.rival = survey.asRival(survey.firstKeeper);
  return standing;
}

host::Functions nextFunctions() {
  const Module next = shadow::nextMallocModule(isHeaptrack);
  return host::functionsOf(next, host::functionsOf(Module::libc()));
}

} // namespace

Standing findStanding(bool libcHasAllocated, bool asksExemption) {
  Survey survey;
  os::forEachModule([&](const Module &module) {
    survey.add(module);
    // No later module matters then, and a large program has hundreds.
    return survey.isPastLibc && survey.own && (survey.reachable || survey.linked);
  });
  if (survey.hasSanitizer)
    return asGuest(Standing::Sanitizer, survey.firstCopy == survey.own);
  const Copy *chosen = survey.reachable ? survey.reachable : survey.linked;
  if (!chosen)
    return asGuest(Standing::Process, survey.firstCopy == survey.own);
  // An exemption undoes a preload. A program that is linked with the runtime may depend on it.
  if (chosen == survey.own && asksExemption && !survey.linked && !survey.isBeforeHeaptrack) {
    Standing standing = asGuest(Standing::Next, true);
    standing.isExempt = true;
    return standing;
  }
  if (valgrindReplacesMalloc())
    return asGuestOfTool(survey, "valgrind", Standing::Libc);
  if (survey.hasHeaptrack)
    return asGuestOfTool(survey, "heaptrack", survey.hostUnderHeaptrack());
  if (chosen == survey.own) {
    Standing standing = asCandidate(survey, libcHasAllocated);
    standing.hasStaticTls = survey.program.bias() == _r_debug.r_map->l_addr;
    return standing;
  }
  // A wrapper may be what calls a reachable copy, so the process's malloc would lead in a circle.
  Standing standing =
      asGuest(survey.isOwnReachable ? Standing::OtherCopy : Standing::Process, false);
  standing.heapOwner = chosen;
  return standing;
}

host::Functions hostOf(const Standing &standing) {
  if (standing.heapOwner)
    standing.heapOwner->start();
  if (standing.host == Standing::OtherCopy)
    return standing.heapOwner->heap;
  // heaptrack has no memalign, and the process's would pass it by.
  if (standing.host == Standing::Process && standing.tool)
    return host::functionsOf(os::firstModuleThat(hasMalloc), host::functionsOfProcess());
  if (standing.host == Standing::Process)
    return host::functionsOfProcess();
  if (standing.host == Standing::Next)
    return nextFunctions();
  if (standing.host == Standing::Heaptrack)
    return host::functionsOf(os::firstModuleThat(isHeaptrack), nextFunctions());
  return host::functionsOf(
      os::firstModuleThat(standing.host == Standing::Libc ? os::isLibc : isSanitizer));
}

} // namespace secheap::bind
