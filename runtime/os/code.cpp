#include "os/code.h"

#include "os/libc.h"
#include "os/module.h"
#include "os/process.h"

#include <dlfcn.h>
#include <elf.h>

namespace secheap::os {

#ifdef DLFO_STRUCT_HAS_EH_DBASE

namespace {

// A static program allocates before _dl_find_object is ready, and that would crash.
bool findInOwnProgram(uintptr_t address, Code &code) {
  const uintptr_t start = addressOf(__ehdr_start);
  const auto &header = *pointerTo<Elf64_Ehdr>(start);
  const auto *segments = pointerTo<Elf64_Phdr>(start + header.e_phoff);
  if (!secheap_code_start || addressOf(segments) != auxiliaryValue(AT_PHDR))
    return false;
  const Elf64_Phdr *first = segments;
  while (first->p_type != PT_LOAD)
    first++;
  const Module module(start - first->p_vaddr, segments, header.e_phnum);
  const Elf64_Phdr *index = module.segmentOfType(PT_GNU_EH_FRAME);
  code = {module.bias(), "", index ? module.bias() + index->p_vaddr : 0, start};
  return module.segmentAt(address) != nullptr;
}

} // namespace

bool findCode(uintptr_t address, Code &code) {
  if (findInOwnProgram(address, code))
    return true;
  dl_find_object found;
  if (_dl_find_object(pointerTo(address), &found) != 0 || !found.dlfo_link_map)
    return false;
  const link_map &module = *found.dlfo_link_map;
  code = {module.l_addr, module.l_name ? module.l_name : "", addressOf(found.dlfo_eh_frame),
          addressOf(found.dlfo_map_start)};
  return true;
}

#else

bool findCode(uintptr_t address, Code &code) {
  code.start = address;
  const auto visit = [](dl_phdr_info *info, size_t, void *context) -> int {
    Code &result = *static_cast<Code *>(context);
    const Module module(info->dlpi_addr, info->dlpi_phdr, info->dlpi_phnum);
    if (!module.segmentAt(result.start))
      return 0;
    const Elf64_Phdr *index = module.segmentOfType(PT_GNU_EH_FRAME);
    result = {module.bias(), info->dlpi_name, index ? module.bias() + index->p_vaddr : 0,
              module.bias() + module.segmentOfType(PT_LOAD)->p_vaddr};
    return 1;
  };
  return libc->services.dl_iterate_phdr(visit, &code) != 0;
}

#endif

bool Code::isPermanent() const {
  if (isProgram())
    return true;
  // dlopen appends to this list, so whatever precedes the loader came at start-up.
  for (const link_map *each = _r_debug.r_map; each && _r_debug.r_ldbase != 0; each = each->l_next) {
    if (each->l_name == path)
      return true;
    if (each->l_addr == _r_debug.r_ldbase)
      break;
  }
  return false;
}

Text buildIdIn(Text notes, size_t alignment) {
  alignment = alignment == 8 ? 8 : 4;
  while (notes.size >= sizeof(Elf64_Nhdr)) {
    const auto note = loadFrom<Elf64_Nhdr>(addressOf(notes.data));
    const size_t contents = alignUp(sizeof note + note.n_namesz, alignment);
    if (note.n_type == NT_GNU_BUILD_ID && notes.from(sizeof note).startsWith("GNU"))
      return notes.from(contents).first(note.n_descsz);
    notes = notes.from(alignUp(contents + note.n_descsz, alignment));
  }
  return {};
}

Text Code::buildId() const {
  const auto *header = pointerTo<Elf64_Ehdr>(start);
  if (!isProgram() && !(Text(pointerTo<char>(start), SELFMAG) == ELFMAG))
    return {};
  const auto *segments =
      pointerTo<Elf64_Phdr>(isProgram() ? auxiliaryValue(AT_PHDR) : start + header->e_phoff);
  const size_t count = isProgram() ? auxiliaryValue(AT_PHNUM) : header->e_phnum;
  const Module module(bias, segments, count);
  Text found;
  for (size_t i = 0; i < count && found.empty(); i++)
    if (const uintptr_t at = bias + segments[i].p_vaddr;
        segments[i].p_type == PT_NOTE && module.segmentAt(at))
      found = buildIdIn({pointerTo<char>(at), segments[i].p_filesz}, segments[i].p_align);
  return found;
}

} // namespace secheap::os
