#include "os/segments.h"

#include "os/memory.h"
#include "os/process.h"

namespace secheap::os {

Segments Segments::at(uintptr_t start) {
  constexpr size_t kLeastPageBytes = 4096;
  if (!(Text(pointerTo<char>(start), SELFMAG) == ELFMAG))
    return {};
  const auto &header = *pointerTo<Elf64_Ehdr>(start);
  const uintptr_t table = start + header.e_phoff;
  const uintptr_t tableEnd = table + header.e_phnum * sizeof(Elf64_Phdr);
  // A tool such as patchelf may have moved the table away from the header's page.
  const bool isMoved = tableEnd - start > kLeastPageBytes;
  if (isMoved && !(isReadable(table) && isReadable(tableEnd - 1)))
    return {};
  Segments found(0, pointerTo<Elf64_Phdr>(table), header.e_phnum);
  const Elf64_Phdr *first = found.segmentOfType(PT_LOAD);
  if (!first)
    return {};
  found.base = start + first->p_offset - first->p_vaddr;
  return !isMoved || found.segmentAt(table) ? found : Segments();
}

Segments Segments::ofProgram(uintptr_t loadBias) {
  return {loadBias, pointerTo<Elf64_Phdr>(auxiliaryValue(AT_PHDR)), auxiliaryValue(AT_PHNUM)};
}

Segments Segments::own() { return at(addressOf(__ehdr_start)); }

const Elf64_Phdr *Segments::segmentAt(uintptr_t address) const {
  for (const Elf64_Phdr &segment : *this)
    if (segment.p_type == PT_LOAD && rangeOf(segment).holds(address))
      return &segment;
  return nullptr;
}

const Elf64_Phdr *Segments::segmentOfType(uint32_t type) const {
  for (const Elf64_Phdr &segment : *this)
    if (segment.p_type == type)
      return &segment;
  return nullptr;
}

Range Segments::extent() const {
  Range all = {UINTPTR_MAX, 0};
  for (const Elf64_Phdr &segment : *this)
    if (segment.p_type == PT_LOAD)
      all = {min(all.low, rangeOf(segment).low), max(all.high, rangeOf(segment).high)};
  return {min(all.low, all.high), all.high};
}

size_t Segments::gapBytes() const {
  size_t bytes = extent().bytes();
  for (const Elf64_Phdr &segment : *this)
    if (segment.p_type == PT_LOAD)
      bytes -= min<size_t>(bytes, segment.p_memsz);
  return bytes;
}

bool Segments::meets(Range range) const {
  for (const Elf64_Phdr &segment : *this)
    if (segment.p_type == PT_LOAD && rangeOf(segment).meets(range))
      return true;
  return false;
}

Text Segments::note(Text owner, uint32_t type) const {
  for (const Elf64_Phdr &segment : *this) {
    const uintptr_t start = rangeOf(segment).low;
    if (segment.p_type != PT_NOTE || !segmentAt(start))
      continue;
    const Text notes(pointerTo<char>(start), segment.p_filesz);
    if (const Text found = noteIn(notes, owner, type); !found.empty())
      return found;
  }
  return {};
}

Text noteIn(Text notes, Text owner, uint32_t type) {
  // Whatever the segment says: mold puts ours in one with GNU's properties, which are aligned to 8
  // but read the same either way.
  constexpr size_t kAlignment = 4;
  while (notes.size >= sizeof(Elf64_Nhdr)) {
    const auto note = loadFrom<Elf64_Nhdr>(addressOf(notes.data));
    const size_t contents = alignUp(sizeof note + note.n_namesz, kAlignment);
    if (note.n_type == type && note.n_namesz == owner.size + 1 &&
        notes.from(sizeof note).startsWith(owner))
      return notes.from(contents).first(note.n_descsz);
    notes = notes.from(alignUp(contents + note.n_descsz, kAlignment));
  }
  return {};
}

} // namespace secheap::os
