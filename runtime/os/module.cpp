#include "os/module.h"

#include "base/bits.h"
#include "base/text.h"
#include "os/libc.h"
#include "os/process.h"

// In entry/copy.cpp, which the unit tests do not link.
extern "C" SECHEAP_HIDDEN __attribute__((weak)) const char secheap_copy;

namespace secheap::os {

// Calls an IFUNC's resolver as the loader does.
void *Module::resolve(uintptr_t resolver) {
#if defined(__x86_64__)
  return reinterpret_cast<void *(*)()>(resolver)();
#else
  return reinterpret_cast<void *(*)(uint64_t, void *)>(resolver)(auxiliaryValue(AT_HWCAP), nullptr);
#endif
}

Module::Module(const Segments &segments) : Segments(segments) {
  if (const Elf64_Phdr *segment = segmentOfType(PT_DYNAMIC))
    dynamic = pointerTo<Elf64_Dyn>(rangeOf(*segment).low);
  readDynamicSection();
}

Module::Module(const link_map &loaded) : Segments(loaded.l_addr, nullptr, 0), dynamic(loaded.l_ld) {
  readDynamicSection();
}

void Module::readDynamicSection() {
  symbols = pointerTo<Elf64_Sym>(tagAddress(DT_SYMTAB));
  strings = pointerTo<char>(tagAddress(DT_STRTAB));
  versions = pointerTo<uint16_t>(tagAddress(DT_VERSYM));
  gnuHash = pointerTo<uint32_t>(tagAddress(DT_GNU_HASH));
  if (!gnuHash)
    oldHash = pointerTo<uint32_t>(tagAddress(DT_HASH));
}

Module Module::vdso() {
  const uintptr_t start = auxiliaryValue(AT_SYSINFO_EHDR);
  return start == 0 ? Module() : Module(Segments::at(start));
}

Module Module::libc() { return firstModuleThat(isLibc); }

Module::Tls Module::libcTls() {
  Tls found = {};
  iterateModules(
      [](dl_phdr_info *info, size_t, void *context) {
        const Module module(*info);
        const Elf64_Phdr *segment = module.segmentOfType(PT_TLS);
        if (segment && info->dlpi_tls_data && isLibc(module))
          *static_cast<Tls *>(context) = {secheap::addressOf(info->dlpi_tls_data),
                                          segment->p_memsz};
        return 0;
      },
      &found);
  return found;
}

uintptr_t Module::tag(int64_t wanted) const {
  for (const Elf64_Dyn *entry = dynamic; entry && entry->d_tag != DT_NULL; entry++)
    if (entry->d_tag == wanted)
      return entry->d_un.d_val;
  return 0;
}

uintptr_t Module::tagAddress(int64_t wanted) const {
  // The loader relocates these in place, except in a read-only table such as the vDSO's.
  const uintptr_t value = tag(wanted);
  const bool isRelocated = empty() ? value >= bias() : segmentAt(value) != nullptr;
  return value == 0 || isRelocated ? value : value + bias();
}

Module::Span Module::spanOf(uint32_t hash) const {
  if (!gnuHash)
    return {1, oldHash ? oldHash[1] : 0};
  const uint32_t *buckets = gnuHash + 4 + size_t{2} * gnuHash[2];
  uint32_t index = gnuHash[0] == 0 ? 0 : buckets[hash % gnuHash[0]];
  Span span = {UINT32_MAX, 0};
  // A chain has each symbol's hash, with the lowest bit set in the last.
  for (uint32_t link = index == 0; link % 2 == 0; index++) {
    link = buckets[gnuHash[0] + index - gnuHash[1]];
    const uint32_t ifOther = -static_cast<uint32_t>((link ^ hash) > 1); // No branch can foresee it.
    span = {min(span.first, index | ifOther), max(span.end, (index + 1) & ~ifOther)};
  }
  return {min(span.first, span.end), span.end};
}

bool Module::defines(uint32_t index, SymbolName name) const {
  if (symbols[index].st_shndx == SHN_UNDEF)
    return false;
  const char *own = nameOf(symbols[index]);
  while (*own && *own == *name.text)
    own++, name.text++;
  return *own == *name.text;
}

const Elf64_Sym *Module::find(SymbolName name) const {
  const Elf64_Sym *found = nullptr;
  forEachVersion(name, [&](const Elf64_Sym &each) {
    found = isOldVersion(each) ? nullptr : &each;
    return found != nullptr;
  });
  return found;
}

const Elf64_Sym *Module::findNewest(SymbolName name) const {
  const Elf64_Sym *found = nullptr;
  forEachVersion(name, [&](const Elf64_Sym &each) {
    found = &each;
    return !isOldVersion(each);
  });
  return found;
}

void *Module::addressOf(SymbolName name) const {
  const Elf64_Sym *found = find(name);
  return found ? addressOf(*found) : nullptr;
}

bool Module::needs(Text library) const {
  for (const Elf64_Dyn *entry = dynamic; entry && entry->d_tag != DT_NULL; entry++)
    if (entry->d_tag == DT_NEEDED && Text(strings + entry->d_un.d_val) == library)
      return true;
  return false;
}

Text Module::ownName() const { return strings ? strings + tag(DT_SONAME) : ""; }

const void *Module::runtimeCopy() const {
  if (holdsRuntime(*this)) // Its notes may have been stripped.
    return &secheap_copy;
  const Text contents = note("SecHeap", SECHEAP_NOTE_TYPE);
  const uintptr_t place = secheap::addressOf(contents.data);
  return contents.size < sizeof(int32_t) ? nullptr : pointerTo(place + loadFrom<int32_t>(place));
}

void iterateModules(int (*visit)(dl_phdr_info *, size_t, void *), void *context) {
  os::libc->services.dl_iterate_phdr(visit, context);
}

void *findFirst(SymbolName name) {
  return firstModuleThat([&](const Module &module) { return module.find(name); }).addressOf(name);
}

void *findNext(SymbolName name) {
  return nextModuleThat([&](const Module &module) { return module.find(name); }).addressOf(name);
}

bool holdsRuntime(const Module &module) {
  return module.segmentAt(reinterpret_cast<uintptr_t>(&holdsRuntime)) != nullptr;
}

bool isLibc(const Module &module) {
  constexpr SymbolName kOnlyInLibc = "gnu_get_libc_release";
  return module.find(kOnlyInLibc) && !holdsRuntime(module);
}

} // namespace secheap::os
