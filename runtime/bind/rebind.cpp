#include "bind/rebind.h"

#include "bind/patch.h"

// Each entry is the distance from itself to a replacement, which needs no relocation. entry/
// defines the functions.
extern "C" SECHEAP_HIDDEN const int32_t secheap_replacements[];
asm(".pushsection .rodata\n"
    ".balign 4\n"
    "secheap_replacements:\n"
#define SECHEAP_HEAP_FUNCTION(name, replacement) ".long " #replacement " - .\n"
#define SECHEAP_FUNCTION(member, name, result, parameters, replacement)                            \
  SECHEAP_HEAP_FUNCTION(, replacement)
#define SECHEAP_OLD_VERSION SECHEAP_FUNCTION
#include "os/libc_functions.def"
    ".popsection");

namespace secheap::bind {
namespace {

using os::Module;

Range pagesOf(const Module &module, const Elf64_Phdr &segment) {
  const uintptr_t start = module.bias() + segment.p_vaddr;
  return {alignDown(start, os::pageSize()), alignUp(start + segment.p_memsz, os::pageSize())};
}

long redefine(const Module &libc, const Elf64_Sym &symbol, size_t index, Patch &patch) {
  Elf64_Sym changed = symbol;
  changed.st_value = replacementAt(index) - libc.bias();
  changed.st_info = ELF64_ST_INFO(ELF64_ST_BIND(symbol.st_info), STT_FUNC);
  // The size stays, for symbol_names.cpp, unless it is that of a resolver.
  changed.st_size = changed.st_info == symbol.st_info ? symbol.st_size : 0;
  return patch.write(addressOf(&symbol), changed);
}

long redefineSymbols(const os::LibcSymbols &symbols) {
  const Module &libc = symbols.module;
  const uintptr_t table = addressOf(&libc.symbol(0));
  const Elf64_Phdr &segment = *libc.segmentAt(table);
  // A tool such as patchelf may have moved the table to a segment that is writable.
  Patch patch(pagesOf(libc, segment), (segment.p_flags & PF_X) != 0, (segment.p_flags & PF_W) != 0);
  long failure = patch.open();
  if (const uintptr_t names = libc.tagAddress(DT_STRTAB); names > table && patch.covers(names))
    patch.prepare({alignDown(table, os::pageSize()), alignDown(names, os::pageSize())});
  // Versions that share their code share its replacement.
  for (size_t index = 0; index < os::kLibcFunctions; index++) {
    symbols.forEachVersion(index, [&](const Elf64_Sym &symbol) {
      if (failure == 0 && addressOf(libc.addressOf(symbol)) == os::libcFunctionAt(index))
        failure = redefine(libc, symbol, index, patch);
    });
  }
  return failure;
}

bool storesAddress(const Elf64_Rela &relocation) {
#if defined(__x86_64__)
  constexpr uint32_t kTypes[] = {R_X86_64_JUMP_SLOT, R_X86_64_GLOB_DAT, R_X86_64_64};
#else
  constexpr uint32_t kTypes[] = {R_AARCH64_JUMP_SLOT, R_AARCH64_GLOB_DAT, R_AARCH64_ABS64};
#endif
  const uint32_t type = ELF64_R_TYPE(relocation.r_info);
  return relocation.r_addend == 0 && (type == kTypes[0] || type == kTypes[1] || type == kTypes[2]);
}

// Corrects one module's bindings. Those that are still to be made find the changed symbols.
class Bindings {
public:
  Bindings(const Module &bound, Range vdsoCode, bool isSealed)
      : module(bound), vdso(vdsoCode), sealed(sealedPages(), false, !isSealed),
        // libc's calls of its own functions are not judged.
        firstWanted(os::isLibc(bound) ? os::kFirstHeapFunction : 0) {}

  long correct() {
    const long failure = correctTable(DT_RELA, DT_RELASZ, module.tag(DT_RELACOUNT));
    return failure != 0 ? failure : correctTable(DT_JMPREL, DT_PLTRELSZ, 0);
  }

private:
  Range sealedPages() const {
    const Elf64_Phdr *relro = module.segmentOfType(PT_GNU_RELRO);
    const uintptr_t start = relro ? module.bias() + relro->p_vaddr : 0;
    return {alignDown(start, os::pageSize()),
            alignDown(start + (relro ? relro->p_memsz : 0), os::pageSize())};
  }

  long correctTable(int64_t tableTag, int64_t sizeTag, size_t first) {
    const auto *table = pointerTo<Elf64_Rela>(module.tagAddress(tableTag));
    const size_t count = module.tag(sizeTag) / sizeof *table;
    long failure = 0;
    for (size_t at = first; at < count && failure == 0; at++) {
      if (!storesAddress(table[at]))
        continue;
      const uintptr_t place = module.bias() + table[at].r_offset;
      const auto function = loadFrom<uintptr_t>(place);
      if (place - addressOf(&os::libc) < sizeof os::libc)
        continue; // The runtime's own calls are not judged.
      if (os::libc->code.holds(function) || vdso.holds(function))
        failure = correctPlace(place, function, module.symbol(ELF64_R_SYM(table[at].r_info)));
    }
    return failure;
  }

  long correctPlace(uintptr_t place, uintptr_t function, const Elf64_Sym &symbol) {
    const size_t index = os::indexOfLibcFunction(module.nameOf(symbol), function);
    if (index < firstWanted || index == os::kLibcFunctions)
      return 0;
    if (sealed.covers(place))
      return sealed.write(place, replacementAt(index));
    // A place that is not writable belongs to a text relocation.
    const Elf64_Phdr &segment = *module.segmentAt(place);
    return Patch(pagesOf(module, segment), (segment.p_flags & PF_X) != 0,
                 (segment.p_flags & PF_W) != 0)
        .write(place, replacementAt(index));
  }

  const Module &module;
  Range vdso; // Some of libc's resolvers choose a function there.
  Patch sealed;
  size_t firstWanted;
};

} // namespace

uintptr_t replacementAt(size_t index) {
  return addressOf(&secheap_replacements[index]) + secheap_replacements[index];
}

Rebound rebindLibc(const os::LibcSymbols &symbols, bool isRelocating, bool needsSymbols) {
  Rebound result = {redefineSymbols(symbols), 0};
  if (result.symbols != 0 && needsSymbols)
    return result;
  const Module vdso = Module::vdso();
  const Range vdsoCode = vdso.empty() ? Range{} : pagesOf(vdso, *vdso.segmentOfType(PT_LOAD));
  os::forEachModule([&](const Module &module) {
    const bool isSealed = !(isRelocating && os::holdsRuntime(module));
    if (const long failure = Bindings(module, vdsoCode, isSealed).correct())
      result.bindings = failure;
    return false;
  });
  return result;
}

} // namespace secheap::bind
