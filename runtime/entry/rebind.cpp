#include "entry/rebind.h"

#include "base/text.h"
#include "entry/calls.h"
#include "entry/malloc.h"
#include "os/libc.h"
#include "os/memory.h"
#include "os/module.h"

namespace secheap::entry {
namespace {

using os::Protection;

using Function = void (*)();

constexpr uint16_t kNoNext = UINT16_MAX;

struct Replacement {
  os::StoredName name;
  uint16_t next;
};

constexpr Replacement kReplacements[] = {
#define SECHEAP_REPLACE(name, function, next) {#name, next},
#include "entry/replacements.def"
};

const Function kFunctions[] = {
#define SECHEAP_REPLACE(name, function, next) reinterpret_cast<Function>(&(function)),
#include "entry/replacements.def"
};

Function functionOf(const Replacement &replacement) {
  return kFunctions[&replacement - kReplacements];
}

// Such an interposer asks for libc's function, and must not get ours back.
bool endsInInterposer([[maybe_unused]] const Replacement &replacement,
                      [[maybe_unused]] const os::Module &libc) {
#ifdef SECHEAP_ARCHIVE
  return false;
#else
  return replacement.next != kNoNext &&
         !libc.segmentAt(loadFrom<uintptr_t>(addressOf(&os::libc.value) + replacement.next));
#endif
}

// Pages that are writable for as long as this lives, from the first time that they need to be.
class Unprotected {
public:
  Unprotected(uintptr_t from, uintptr_t to, Protection usual)
      : start(alignDown(from, os::pageSize())), bytes(to - start), protection(usual) {}
  Unprotected(const Unprotected &) = delete;
  Unprotected &operator=(const Unprotected &) = delete;
  ~Unprotected() {
    if (opened)
      os::protect(start, bytes, protection);
  }

  bool holds(uintptr_t address) const { return address - start < bytes; }

  bool open() {
    // Code that shares these pages may be running.
    const bool isCode = protection == Protection::ReadExecute;
    opened = opened || os::protect(start, bytes, isCode ? Protection::All : Protection::ReadWrite);
    return opened;
  }

private:
  uintptr_t start;
  size_t bytes;
  Protection protection;
  bool opened = false;
};

void redefineSymbols(const os::Module &libc) {
  const Elf64_Phdr *segment = libc.segmentAt(addressOf(&libc.symbol(0)));
  if (!segment || (segment->p_flags & PF_W))
    return;
  const uintptr_t start = libc.bias() + segment->p_vaddr;
  Unprotected pages(start, alignUp(start + segment->p_memsz, os::pageSize()),
                    segment->p_flags & PF_X ? Protection::ReadExecute : Protection::Read);
  if (!pages.open())
    return;
  // Nearly every page of the table gets a change, and one call copies them sooner than a fault
  // each.
  const uintptr_t table = alignDown(addressOf(&libc.symbol(0)), os::pageSize());
  if (const uintptr_t names = libc.tagAddress(DT_STRTAB); names > table && pages.holds(names))
    os::populate(table, alignDown(names, os::pageSize()) - table);
  for (const Replacement &replacement : kReplacements) {
    auto *symbol = const_cast<Elf64_Sym *>(libc.find(replacement.name));
    if (symbol && !endsInInterposer(replacement, libc)) {
      symbol->st_value = reinterpret_cast<uintptr_t>(functionOf(replacement)) - libc.bias();
      symbol->st_info = ELF64_ST_INFO(ELF64_ST_BIND(symbol->st_info), STT_FUNC);
    }
  }
}

#ifdef SECHEAP_ARCHIVE

bool storesAddress(const Elf64_Rela &relocation) {
#if defined(__x86_64__)
  constexpr uint32_t kTypes[] = {R_X86_64_JUMP_SLOT, R_X86_64_GLOB_DAT, R_X86_64_64};
#else
  constexpr uint32_t kTypes[] = {R_AARCH64_JUMP_SLOT, R_AARCH64_GLOB_DAT, R_AARCH64_ABS64};
#endif
  const uint32_t type = ELF64_R_TYPE(relocation.r_info);
  return relocation.r_addend == 0 && (type == kTypes[0] || type == kTypes[1] || type == kTypes[2]);
}

const Replacement *replacementOf(os::SymbolName name) {
  for (const Replacement &replacement : kReplacements)
    if (replacement.name.hash == name.hash && Text(replacement.name.text) == name.text)
      return &replacement;
  return nullptr;
}

// Those that are bound lazily will find the changed symbols by themselves.
void correctBindings(const os::Module &module, const os::Module &libc) {
  const Elf64_Phdr *relro = module.segmentOfType(PT_GNU_RELRO);
  const uintptr_t relroStart = relro ? module.bias() + relro->p_vaddr : 0;
  Unprotected sealed(relroStart,
                     alignDown(relroStart + (relro ? relro->p_memsz : 0), os::pageSize()),
                     Protection::Read);

  auto correct = [&](int64_t tableTag, int64_t sizeTag, size_t first) {
    const auto *table = pointerTo<Elf64_Rela>(module.tagAddress(tableTag));
    const size_t count = module.tag(sizeTag) / sizeof *table;
    for (size_t index = first; index < count; index++) {
      const uintptr_t place = module.bias() + table[index].r_offset;
      const Elf64_Sym &symbol = module.symbol(ELF64_R_SYM(table[index].r_info));
      if (!storesAddress(table[index]) || !libc.segmentAt(loadFrom<uintptr_t>(place)))
        continue;
      const Replacement *replacement = replacementOf(module.nameOf(symbol));
      if (replacement && (module.segmentAt(place)->p_flags & PF_W) &&
          (!sealed.holds(place) || sealed.open()))
        storeTo(place, functionOf(*replacement));
    }
  };
  correct(DT_RELA, DT_RELASZ, module.tag(DT_RELACOUNT));
  correct(DT_JMPREL, DT_PLTRELSZ, 0);
}

#endif

} // namespace

void rebindLibc() {
  const os::Module libc = os::Module::libc();
  if (libc.empty())
    return;
  redefineSymbols(libc);
#ifdef SECHEAP_ARCHIVE
  os::forEachModule([&](const os::Module &module) {
    if (module.bias() != libc.bias())
      correctBindings(module, libc);
    return false;
  });
#endif
}

} // namespace secheap::entry
