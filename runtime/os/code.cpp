#include "os/code.h"

#include "os/libc.h"
#include "os/loader_list.h"
#include "os/process.h"

namespace secheap::os {
namespace {

// glibc's dl_find_object, which older headers lack.
struct FoundObject {
  uint64_t flags;
  uintptr_t start;
  uintptr_t end;
  const link_map *module;
  uintptr_t frameIndex;
  uint64_t reserved[7];
};

// A static program allocates before _dl_find_object is ready, and that would crash.
bool findInOwnProgram(uintptr_t address, Code &code) {
  if (!secheap_code_start)
    return false;
  const Segments own = Segments::own();
  if (!own.segmentAt(address) || !own.segmentAt(auxiliaryValue(AT_PHDR)))
    return false;
  code = Code::of(own, "");
  return true;
}

} // namespace

bool findCode(uintptr_t address, Code &code) {
  return findData(address, code) ||
         (!libc->services._dl_find_object && findInAnyLibrary(address, code));
}

bool findData(uintptr_t address, Code &code) {
  if (findInOwnProgram(address, code))
    return true;
  if (!libc->services._dl_find_object)
    return findInPermanentModule(address, code);
  FoundObject found;
  if (libc->services._dl_find_object(pointerTo(address), &found) != 0 || !found.module)
    return false;
  const link_map &module = *found.module;
  code = {module.l_addr, module.l_name ? module.l_name : "", found.frameIndex, found.start};
  return true;
}

Code Code::of(const Segments &segments, const char *path) {
  const Elf64_Phdr *index = segments.segmentOfType(PT_GNU_EH_FRAME);
  return {segments.bias(), path, index ? segments.rangeOf(*index).low : 0, segments.extent().low};
}

bool Code::isPermanent() const {
  if (isProgram())
    return true;
  for (const link_map *each = _r_debug.r_map; each; each = nextPermanent(*each))
    if (each->l_name == path)
      return true;
  return false;
}

Segments Code::segments() const {
  return isProgram() ? Segments::ofProgram(bias) : Segments::at(start);
}

} // namespace secheap::os
