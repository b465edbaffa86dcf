// Before glibc 2.34, libpthread, libdl, librt, libutil, libresolv and libanl hold functions that
// are libc's since. Their symbols are changed as libc's are, whenever the process loads them.
//
// Where libc has the same function, as it has read and write, both names lead to one check, which
// ends in libc's. A program that names libc first on its link line gets that one too.
#pragma once

#include "os/libc_names.h"

namespace secheap::bind {

// Whether it is one of those, and its symbols still name its own code.
bool isUnchangedSideLibrary(const os::Module &module);

// Those that are loaded now. There are none in a newer glibc.
class SideLibraries {
public:
  static constexpr size_t kMost = 6;

  SideLibraries();

  const os::Module *begin() const { return modules; }
  const os::Module *end() const { return modules + count; }

private:
  os::Module modules[kMost];
  size_t count = 0;
};

// Visits each symbol of the library that stands for the member of os::LibcFunctions at `index`.
void forEachSideFunction(const os::Module &library,
                         void (*visit)(size_t index, const Elf64_Sym &, void *), void *context);
template <class Visit> void forEachSideFunction(const os::Module &library, Visit visit) {
  const auto forward = [](size_t index, const Elf64_Sym &symbol, void *context) {
    (*static_cast<Visit *>(context))(index, symbol);
  };
  forEachSideFunction(library, forward, &visit);
}

// As os::indexOfLibcFunction, for a library whose symbols are unchanged.
size_t indexOfSideFunction(const os::Module &library, const char *name, uintptr_t address);

} // namespace secheap::bind
