#include "os/elf_file.h"

#include "os/segments.h"
#include "os/syscall.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

namespace secheap::os {

ElfFile::ElfFile(const char *path) {
  const long file = call(SYS_openat, AT_FDCWD, path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (failed(file))
    return;
  const long size = call(SYS_lseek, file, 0, SEEK_END);
  const long start = call(SYS_mmap, 0, size, PROT_READ, MAP_PRIVATE, file, 0);
  call(SYS_close, file);
  if (failed(start))
    return;
  bytes = {pointerTo<char>(start), static_cast<size_t>(size)};
  if (bytes.size < sizeof(Elf64_Ehdr) || !bytes.startsWith(ELFMAG))
    return;
  const auto &header = *pointerTo<Elf64_Ehdr>(start);
  const Text table = bytes.from(header.e_shoff);
  if (header.e_shoff % alignof(Elf64_Shdr) != 0)
    return;
  sections = reinterpret_cast<const Elf64_Shdr *>(table.data);
  sectionCount = min<size_t>(header.e_shnum, table.size / sizeof *sections);
  sectionNames = header.e_shstrndx;
}

ElfFile::~ElfFile() {
  if (!bytes.empty())
    call(SYS_munmap, bytes.data, bytes.size);
}

Text ElfFile::contentsOf(size_t index) const {
  if (index >= sectionCount)
    return {};
  return bytes.from(sections[index].sh_offset).first(sections[index].sh_size);
}

Text ElfFile::stringAt(size_t table, size_t offset) const {
  const Text rest = contentsOf(table).from(offset);
  return rest.first(rest.find('\0'));
}

const Elf64_Shdr *ElfFile::section(Text name) const {
  for (size_t index = 0; index < sectionCount; index++)
    if (stringAt(sectionNames, sections[index].sh_name) == name)
      return &sections[index];
  return nullptr;
}

Text ElfFile::buildId() const {
  Text found;
  for (size_t index = 0; index < sectionCount && found.empty(); index++)
    if (sections[index].sh_type == SHT_NOTE)
      found = noteIn(contentsOf(index), "GNU", NT_GNU_BUILD_ID);
  return found;
}

template <class Wanted> ElfFile::Symbol ElfFile::findSymbol(unsigned type, Wanted wanted) const {
  for (size_t index = 0; index < sectionCount; index++) {
    if (sections[index].sh_type != SHT_SYMTAB && sections[index].sh_type != SHT_DYNSYM)
      continue;
    for (Text rest = contentsOf(index); rest.size >= sizeof(Elf64_Sym);
         rest = rest.from(sizeof(Elf64_Sym))) {
      const auto symbol = loadFrom<Elf64_Sym>(addressOf(rest.data));
      const auto name = [&] { return stringAt(sections[index].sh_link, symbol.st_name); };
      if (ELF64_ST_TYPE(symbol.st_info) == type && symbol.st_shndx != SHN_UNDEF &&
          wanted(symbol, name))
        return {name(), symbol.st_value};
    }
  }
  return {};
}

Text ElfFile::functionAt(uintptr_t address) const {
  const auto holds = [&](const Elf64_Sym &each, auto) {
    return address - each.st_value < each.st_size;
  };
  return findSymbol(STT_FUNC, holds).name;
}

uintptr_t ElfFile::variableNamed(Text name) const {
  const auto isNamed = [&](const Elf64_Sym &, auto nameOfEach) { return nameOfEach() == name; };
  return findSymbol(STT_OBJECT, isNamed).address;
}

} // namespace secheap::os
