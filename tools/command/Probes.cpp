#include "Probes.h"

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <map>

#include <dlfcn.h>
#include <sys/prctl.h>
#include <unistd.h>

// NOLINTBEGIN(bugprone-*,clang-diagnostic-*,misc-*): every mistake here is meant.
namespace secheap::command {
namespace {

constexpr size_t Small = 24;
constexpr size_t Uncached = 3000;

char *block(size_t Size) { return static_cast<char *>(std::malloc(Size)); }

/// So that the compiler cannot warn of the mistake.
template <class T> T *hidden(T *Pointer) {
  asm volatile("" : "+r"(Pointer));
  return Pointer;
}

/// Freed if \p Wrong.
char *maybeFreed(size_t Size, bool Wrong) {
  char *Made = block(Size);
  if (Wrong)
    std::free(hidden(Made));
  return Made;
}

bool isReusedWithin(size_t Size, size_t Rounds) {
  char *Stale = maybeFreed(Size, true);
  for (size_t Round = 0; Round < Rounds; Round++)
    if (maybeFreed(Size, true) == Stale)
      return true;
  return false;
}

template <class Function> Function *exported(const char *Name) {
  return reinterpret_cast<Function *>(dlsym(RTLD_DEFAULT, Name));
}

int freeTwice(bool Wrong, const Options &) {
  std::free(maybeFreed(Small, Wrong));
  return 0;
}

int freeInside(bool Wrong, const Options &) {
  std::free(hidden(block(64) + 16 * Wrong));
  return 0;
}

int callPastEnd(bool Wrong, const Options &) {
  std::strcpy(block(Wrong ? 5 : 6), hidden("hello"));
  return 0;
}

int callOnFreed(bool Wrong, const Options &) {
  char Copy[Small];
  std::memcpy(Copy, maybeFreed(Small, Wrong), Small);
  return 0;
}

int storePastEnd(bool Wrong, const Options &) {
  char *Made = block(Small);
  hidden(Made)[Small - 1 + Wrong] = 0;
  std::free(Made);
  return 0;
}

int storeIntoKept(bool Wrong, const Options &) {
  hidden(block(Small))[Small - 1 + Wrong] = 0;
  return 0;
}

int storeInFront(bool Wrong, const Options &) {
  char *Made = block(Small);
  while (addressOf(Made) % kKiB == 0) // A guard page may lie before it.
    Made = block(Small);
  hidden(Made)[-static_cast<int>(Wrong)] = 0;
  std::free(Made);
  return 0;
}

int readEmpty(bool Wrong, const Options &) {
  const volatile char *Made = hidden(block(Wrong ? 0 : 1));
  (void)*Made;
  return 0;
}

int readFar(bool Wrong, const Options &) {
  const volatile char *Made = hidden(block(Small));
  const size_t SlabBytes = 16 * sysconf(_SC_PAGESIZE);
  for (size_t Offset = 0; Offset < (Wrong ? SlabBytes : Small); Offset++)
    (void)Made[Offset];
  return 0;
}

int storeIntoLarge(bool Wrong, const Options &) {
  *maybeFreed(kMiB, Wrong) = 1;
  return 0;
}

int freeOtherwise(bool Wrong, const Options &) {
  std::free(hidden(Wrong ? new char[Small] : block(Small)));
  return 0;
}

int storeIntoFreed(bool Wrong, const Options &Chosen) {
  char *Made = maybeFreed(Small, Wrong);
  *Made = 1;
  if (Chosen.quarantine_kib != 0)
    exported<void()>("__sanitizer_purge_allocator")();
  for (size_t Round = 0; Wrong && Round < (size_t{4096} << Chosen.entropy_bits); Round++)
    if (maybeFreed(Small, true) == Made)
      break;
  return 0;
}

int waitInQuarantine(bool, const Options &Chosen) {
  return isReusedWithin(Small, std::min<size_t>(Chosen.quarantine_kib * kKiB / 64, 100000));
}

int keepDangling(bool, const Options &) { return isReusedWithin(Small, 500000); }

int callPastFrame(bool Wrong, const Options &) {
  char Local[32];
  std::memset(hidden(Local), 0, Wrong ? 128 : sizeof Local);
  _exit(0); // There may be no return address left.
}

int callOnGlobal(bool Wrong, const Options &) {
  static char Global[Small];
  std::strncpy(hidden(Wrong ? Global : block(Small)), "", Small);
  return 0;
}

int mixTypes(bool, const Options &) {
  auto *Typed = exported<void *(size_t, uint64_t)>("__alloc_token_malloc");
  std::map<uintptr_t, uint64_t> Owners;
  for (size_t Round = 0; Round < 5000; Round++) {
    for (uint64_t Token : {uint64_t{1}, uint64_t{1} << 63}) {
      void *Made = Typed(Small, Token);
      if (Owners.emplace(addressOf(Made) / 4096, Token).first->second != Token)
        return 1;
      std::free(Made);
    }
  }
  return 0;
}

int damageHeader(bool Wrong, const Options &) {
  char *Made = block(Uncached);
  reinterpret_cast<size_t *>(hidden(Made))[-1] += 32 * Wrong;
  std::free(Made);
  return 0;
}

int damageTop(bool Wrong, const Options &) {
  constexpr size_t FillsChunk = 100008; // Larger than any free chunk, so it comes from the top.
  *reinterpret_cast<size_t *>(hidden(block(FillsChunk)) + FillsChunk) -= 32 * Wrong;
  block(Uncached);
  return 0;
}

int damageLink(size_t Size, bool Wrong) {
  char *Made = block(Size);
  block(Size);
  std::free(hidden(Made));
  *reinterpret_cast<uintptr_t *>(Made) ^= 32 * Wrong;
  block(Size);
  return 0;
}

bool always(const Options &) { return true; }
bool ownsHeap(const Options &O) { return O.backend != BackendKind::Shadow; }
template <uint32_t Options::*Option> bool isOn(const Options &O) { return O.*Option != 0; }
template <uint32_t Options::*Option> bool isOnInHeap(const Options &O) {
  return ownsHeap(O) && O.*Option != 0;
}
template <uint32_t Options::*Option> bool isOnInCalls(const Options &O) {
  return O.check_calls != 0 && O.*Option != 0;
}
template <uint32_t Level> bool shadows(const Options &O) {
  return !ownsHeap(O) && O.shadow_level >= Level;
}
bool sweeps(const Options &O) { return O.sweep != 0 && O.backend == BackendKind::Local; }
// A block that is held is not handed out, and so not looked at.
bool checksWipes(const Options &O) {
  return ownsHeap(O) && (O.zero_small || O.zero_on_free) && !sweeps(O);
}

int measureEntropy(const Options &Chosen) {
  // With draw_kib, it looks at blocks that cannot have come from one draw.
  const size_t Skipped = Chosen.draw_kib * size_t{1024} / Small;
  const size_t Count =
      std::max<size_t>(size_t{32} << Chosen.entropy_bits, 20000) / (1 + Skipped / 16);
  std::vector<uintptr_t> Blocks(Count + 1);
  for (uintptr_t &Each : Blocks)
    for (size_t Made = 0; Made <= Skipped; Made++)
      Each = addressOf(block(Small));
  // By how often two distances are the same, which the rare long ones between slabs hardly change.
  std::map<uintptr_t, size_t> Seen;
  size_t Repeats = 0;
  for (size_t Index = 0; Index < Count; Index++)
    Repeats += Seen[Blocks[Index + 1] - Blocks[Index]]++;
  std::printf("measured: %.1f\n", std::log2(0.5 * Count * Count / std::max<size_t>(Repeats, 1)));
  return 0;
}

} // namespace

const std::vector<Probe> &probes() {
  using O = Options;
  constexpr auto Report = Probe::Shows::Report;
  constexpr auto Fault = Probe::Shows::Fault;
  constexpr auto Status = Probe::Shows::Status;
  constexpr const char *Overflow = "heap-buffer-overflow";
  constexpr const char *Stale = "heap-use-after-free";
  constexpr const char *Damage = "metadata-corruption";
  static const std::vector<Probe> All = {
      {"double free", always, Report, "double-free", freeTwice},
      {"invalid free", always, Report, "invalid-free", freeInside},
      {"libc call past a block", isOn<&O::check_calls>, Report, Overflow, callPastEnd},
      {"libc call on a freed block", isOn<&O::check_calls>, Report, Stale, callOnFreed},
      {"libc call past its frame", isOnInCalls<&O::check_stack>, Report, "stack-buffer-overflow",
       callPastFrame},
      {"libc write to a global", isOnInCalls<&O::heap_or_stack_only>, Report,
       "foreign-write in strncpy", callOnGlobal, true},
      {"canary", ownsHeap, Report, Overflow, storePastEnd},
      {"canary of a block never freed", isOnInHeap<&O::check_neighbours>, Report, Overflow,
       storeIntoKept},
      {"canary in front", isOnInHeap<&O::check_neighbours>, Report, Overflow, storeInFront},
      {"read of an empty block", isOnInHeap<&O::guard_empty>, Fault, Overflow, readEmpty},
      {"guard pages", isOnInHeap<&O::guard_percent>, Fault, Overflow, readFar},
      {"use of a freed large block", ownsHeap, Fault, Stale, storeIntoLarge},
      {"new freed by free", isOnInHeap<&O::check_mismatch>, Report, "alloc-dealloc-mismatch",
       freeOtherwise},
      {"write after free", checksWipes, Report, Stale, storeIntoFreed},
      {"quarantine", isOnInHeap<&O::quarantine_kib>, Status, "", waitInQuarantine},
      {"sweep", sweeps, Status, "", keepDangling},
      {"type isolation", isOnInHeap<&O::type_buckets>, Status, "", mixTypes},
      {"glibc's chunk headers", shadows<1>, Report, Damage, damageHeader},
      {"glibc's top chunk", shadows<2>, Report, Damage, damageTop},
      {"glibc's bins", shadows<3>, Report, Damage,
       [](bool Wrong, const O &) { return damageLink(Uncached * 10, Wrong); }},
      {"glibc's tcache", shadows<4>, Report, Damage,
       [](bool Wrong, const O &) { return damageLink(1000, Wrong); }},
  };
  return All;
}

int runProbe(const std::string &Which, bool Wrong) {
  prctl(PR_SET_DUMPABLE, 0); // No core file, and no crash reporter.
  alarm(60);
  const Options Chosen = parse(Settings().text(), /*Quietly=*/true);
  if (Which == EntropyProbe)
    return measureEntropy(Chosen);
  return probes().at(std::stoul(Which)).Run(Wrong, Chosen);
}

} // namespace secheap::command
// NOLINTEND(bugprone-*,clang-diagnostic-*,misc-*)
