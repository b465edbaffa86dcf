#include "bind/rebind.h"

#include "bind/patch.h"
#include "bind/side_libraries.h"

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
  const Range bytes = module.rangeOf(segment);
  return {alignDown(bytes.low, os::pageSize()), alignUp(bytes.high, os::pageSize())};
}

// For the segment around a place. A symbol table too may be writable, where patchelf has moved it.
Patch patchAround(const Module &module, uintptr_t place) {
  const Elf64_Phdr &segment = *module.segmentAt(place);
  return {pagesOf(module, segment), (segment.p_flags & PF_X) != 0, (segment.p_flags & PF_W) != 0};
}

// An older libc has its symbols in one segment with all its code. The kernel charges for each page
// that has ever been writable, so there only those of the table are opened.
Patch patchOfSymbols(const Module &module) {
  const uintptr_t table = addressOf(&module.symbol(0));
  const uintptr_t names = module.tagAddress(DT_STRTAB);
  const Elf64_Phdr *segment = module.segmentAt(table);
  if (segment->p_flags != (PF_R | PF_X) || names < table || module.segmentAt(names) != segment)
    return patchAround(module, table);
  return {{alignDown(table, os::pageSize()), alignUp(names + 1, os::pageSize())}, true, false};
}

long redefine(const Module &module, const Elf64_Sym &symbol, size_t index, Patch &patch) {
  Elf64_Sym changed = symbol;
  changed.st_value = replacementAt(index) - module.bias();
  changed.st_info = ELF64_ST_INFO(ELF64_ST_BIND(symbol.st_info), STT_FUNC);
  // The size stays, for symbol_names.cpp, unless it is that of a resolver.
  changed.st_size = changed.st_info == symbol.st_info ? symbol.st_size : 0;
  return patch.write(addressOf(&symbol), changed);
}

long redefineSymbols(const os::LibcSymbols &symbols) {
  const Module &libc = symbols.module;
  const uintptr_t table = addressOf(&libc.symbol(0));
  Patch patch = patchOfSymbols(libc);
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
  Bindings(const Module &bound, Range vdsoCode, const SideLibraries &loaded, bool isSealed)
      : module(bound), vdso(vdsoCode), sideLibraries(loaded),
        sealed(sealedPages(), false, !isSealed),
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
      const size_t index = indexOf(function, module.symbol(ELF64_R_SYM(table[at].r_info)));
      if (index >= firstWanted && index != os::kLibcFunctions)
        failure = write(place, replacementAt(index));
    }
    return failure;
  }

  size_t indexOf(uintptr_t function, const Elf64_Sym &symbol) const {
    if (os::libc->code.holds(function) || vdso.holds(function))
      return os::indexOfLibcFunction(module.nameOf(symbol), function);
    for (const Module &library : sideLibraries)
      if (library.segmentAt(function))
        return indexOfSideFunction(library, module.nameOf(symbol), function);
    return os::kLibcFunctions;
  }

  // A place that is neither sealed nor writable belongs to a text relocation.
  long write(uintptr_t place, uintptr_t function) {
    return sealed.covers(place) ? sealed.write(place, function)
                                : patchAround(module, place).write(place, function);
  }

  const Module &module;
  Range vdso; // Some of libc's resolvers choose a function there.
  const SideLibraries &sideLibraries;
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
  const SideLibraries sideLibraries;
  os::forEachModule([&](const Module &module) {
    const bool isSealed = !(isRelocating && os::holdsRuntime(module));
    if (const long failure = Bindings(module, vdsoCode, sideLibraries, isSealed).correct())
      result.bindings = failure;
    return false;
  });
  // These come last, since their bindings are told by their symbols.
  for (const Module &library : sideLibraries)
    if (const long failure = redefineSideSymbols(library))
      result.bindings = failure;
  return result;
}

long redefineSideSymbols(const Module &library) {
  Patch patch = patchOfSymbols(library);
  long failure = patch.open();
  forEachSideFunction(library, [&](size_t index, const Elf64_Sym &symbol) {
    if (failure == 0)
      failure = redefine(library, symbol, index, patch);
  });
  return failure;
}

} // namespace secheap::bind
