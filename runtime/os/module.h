// The loaded ELF objects and their dynamic symbols. Unlike dlsym, a lookup here never allocates,
// leaves dlerror alone, sees RTLD_LOCAL libraries, and is quick enough for hundreds at start-up.
#pragma once

#include "base/bits.h"
#include "base/text.h"
#include "os/segments.h"

#include <link.h>

// The type of the ELF note, named "SecHeap", that marks a module with a copy of the runtime.
#define SECHEAP_NOTE_TYPE 0x53480001 // NOLINT(*-macro-to-enum): the assembler needs it too.

namespace secheap::os {

struct SymbolName {
  const char *text;
  uint32_t hash = 5381; // The hash of DT_GNU_HASH.

  constexpr SymbolName(const char *name) : text(name) {
    for (; *name; name++)
      hash = hash * 33 + static_cast<unsigned char>(*name);
  }
  constexpr SymbolName(const char *name, uint32_t knownHash) : text(name), hash(knownHash) {}
};

class Module : public Segments {
public:
  Module() = default;
  explicit Module(const Segments &segments);
  explicit Module(const dl_phdr_info &loaded)
      : Module(Segments(loaded.dlpi_addr, loaded.dlpi_phdr, loaded.dlpi_phnum)) {}
  // It has symbols, but no segments.
  explicit Module(const link_map &loaded);

  // These are empty where there is none. A static program has no libc module.
  static Module vdso();
  static Module libc();

  // The value of a dynamic tag, or 0; and the same for tags that hold an address.
  uintptr_t tag(int64_t wanted) const;
  uintptr_t tagAddress(int64_t wanted) const;

  // The default version of a function or variable that this module defines, or null.
  const Elf64_Sym *find(SymbolName name) const;
  // The same, or else an old version if only such are left.
  const Elf64_Sym *findNewest(SymbolName name) const;
  void *addressOf(SymbolName name) const;
  void *addressOf(const Elf64_Sym &definition) const {
    const uintptr_t address = bias() + definition.st_value;
    return ELF64_ST_TYPE(definition.st_info) == STT_GNU_IFUNC ? resolve(address)
                                                              : pointerTo(address);
  }

  // Visits each version of a name that this module defines, until `visit` returns true.
  template <class Visit> void forEachVersion(SymbolName name, Visit visit) const {
    const Span span = spanOf(name.hash);
    for (uint32_t index = span.first; index < span.end; index++)
      if (defines(index, name) && visit(symbols[index]))
        return;
  }
  // The symbols from `first` to before `end` include all whose names have this hash. Finding them
  // reads neither a symbol nor a name.
  struct Span {
    uint32_t first;
    uint32_t end;
  };
  Span spanOf(uint32_t hash) const;
  // Only programs that were linked against an earlier release of the module get such a version.
  bool isOldVersion(const Elf64_Sym &definition) const {
    constexpr uint16_t kHidden = 0x8000;
    return versions && (versions[&definition - symbols] & kHidden);
  }

  // Whether the program or library names a library of this file name as one that it needs.
  bool needs(Text library) const;
  Text ownName() const;

  // What the runtime's note points to, or null if the module has none.
  const void *runtimeCopy() const;

  // No symbol from this index on is an import, unless the module takes a function's address.
  size_t importBound() const { return gnuHash ? gnuHash[1] : oldHash ? oldHash[1] : 0; }

  template <class Matches> bool imports(Matches matches) const {
    for (size_t index = 1; index < importBound(); index++)
      if (symbols[index].st_shndx == SHN_UNDEF && matches(nameOf(symbols[index])))
        return true;
    return false;
  }

  // The calling thread's block of libc's thread-local variables.
  struct Tls {
    uintptr_t start;
    size_t bytes;
  };
  static Tls libcTls();

  const Elf64_Sym &symbol(size_t index) const { return symbols[index]; }
  const char *nameOf(const Elf64_Sym &entry) const { return strings + entry.st_name; }

private:
  static void *resolve(uintptr_t resolver);
  void readDynamicSection();
  bool defines(uint32_t index, SymbolName name) const;

  const Elf64_Dyn *dynamic = nullptr;
  const Elf64_Sym *symbols = nullptr;
  const char *strings = nullptr;
  const uint16_t *versions = nullptr;
  const uint32_t *gnuHash = nullptr;
  const uint32_t *oldHash = nullptr;
};

// dl_iterate_phdr, past any wrapper of it.
void iterateModules(int (*visit)(dl_phdr_info *, size_t, void *), void *context);

// Visits the modules in load order, which for those of start-up is the order of symbol lookup.
// Stops when `visit` returns true.
template <class Visit> void forEachModule(Visit visit) {
  iterateModules(
      [](dl_phdr_info *info, size_t, void *context) -> int {
        return (*static_cast<Visit *>(context))(Module(*info));
      },
      &visit);
}

// The first module that `matches`. Empty if there is none.
template <class Matches> Module firstModuleThat(Matches matches) {
  Module found;
  forEachModule([&](const Module &module) {
    if (matches(module))
      found = module;
    return !found.empty();
  });
  return found;
}

bool holdsRuntime(const Module &module);
bool isLibc(const Module &module);

// The same among those that were loaded after the runtime's. With `endsAtLibc` that is the answer
// if the search gets there, wherever it lies.
template <class Matches> Module nextModuleThat(Matches matches, bool endsAtLibc = false) {
  bool isBehindRuntime = false;
  return firstModuleThat([&](const Module &module) {
    const bool isWanted = (endsAtLibc && isLibc(module)) || (isBehindRuntime && matches(module));
    isBehindRuntime = isBehindRuntime || holdsRuntime(module);
    return isWanted;
  });
}

// The first definition in any module, or null.
void *findFirst(SymbolName name);

// The first definition in a module that was loaded after the runtime's, or null.
void *findNext(SymbolName name);

} // namespace secheap::os
