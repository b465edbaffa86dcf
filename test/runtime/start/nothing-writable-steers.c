// Looks through all of the runtime's writable memory, as an attacker who can write there would, for
// a pointer to code or a key. The page map's root cannot be written, and a guard lies on each side
// of the keys and the master stream.
//
// UNSUPPORTED: emulator
// RUN: %cc %s -fPIC -o %t %runtime_so -Wl,-rpath,%prefix/lib
// RUN: llvm-nm -C %runtime_so | grep ' secheap::heap::settings$' > %t.settings
// RUN: %t %t.settings
// RUN: env SECHEAP_OPTIONS=profile=strict:explain_faults=1:track_origins=1 %t %t.settings
// RUN: env SECHEAP_OPTIONS=sweep=1 %t %t.settings
// RUN: env SECHEAP_OPTIONS=backend=server %t %t.settings
// RUN: env SECHEAP_OPTIONS=backend=shadow:shadow_level=4 %t %t.settings

#include "pages.h"

#include <dlfcn.h>
#include <link.h>
#include <secheap.h>

int __sanitizer_install_malloc_and_free_hooks(void (*on_malloc)(const volatile void *, size_t),
                                              void (*on_free)(const volatile void *));
void __sanitizer_purge_allocator(void);
extern char __secheap_map_v2[];

struct mapping {
  uintptr_t low, high;
  bool is_writable, is_code;
};
static struct mapping mappings[4096];
static size_t mapping_count;

static void read_mappings(void) {
  FILE *file = fopen("/proc/self/maps", "r");
  REQUIRE(file);
  for (char line[4096], *rest; fgets(line, sizeof line, file); mapping_count++) {
    REQUIRE(mapping_count < COUNT_OF(mappings));
    const uintptr_t low = strtoull(line, &rest, 16), high = strtoull(rest + 1, &rest, 16);
    mappings[mapping_count] = (struct mapping){low, high, rest[2] == 'w', rest[3] == 'x'};
  }
  fclose(file);
}

static struct mapping mapping_at(uintptr_t address) {
  for (size_t i = 0; i < mapping_count; i++)
    if (address >= mappings[i].low && address < mappings[i].high)
      return mappings[i];
  return (struct mapping){0};
}

static int find_data(struct dl_phdr_info *module, size_t size, void *found) {
  for (size_t i = 0; i < module->dlpi_phnum && strstr(module->dlpi_name, "libsecheap"); i++) {
    const ElfW(Phdr) *segment = &module->dlpi_phdr[i];
    const uintptr_t low = module->dlpi_addr + segment->p_vaddr;
    if (segment->p_type == PT_LOAD && (segment->p_flags & PF_W))
      *(struct mapping *)found = (struct mapping){low / 8 * 8, low + segment->p_memsz};
  }
  return 0;
}

// The settings begin with the address of the keys. There are none under backend=shadow.
static const uint64_t *find_keys(const char *path) {
  Dl_info runtime;
  REQUIRE(dladdr(secheap_check_heap, &runtime));
  FILE *file = fopen(path, "r");
  char line[256];
  REQUIRE(file && fgets(line, sizeof line, file));
  fclose(file);
  return *(const uint64_t **)((char *)runtime.dli_fbase + strtoull(line, NULL, 16));
}

static void on_malloc(const volatile void *block, size_t size) {}
static void on_free(const volatile void *block) {}

int main(int argc, char **argv) {
  REQUIRE(__sanitizer_install_malloc_and_free_hooks(on_malloc, on_free) == 1);
  for (size_t size = 1; size < (size_t)4 * MIB; size *= 2)
    free(allocate(size));
  __sanitizer_purge_allocator();
  read_mappings();
  const uint64_t *keys = find_keys(argv[1]);
  struct mapping data = {0};
  dl_iterate_phdr(find_data, &data);

  size_t writable = 0;
  for (uintptr_t at = data.low; at < data.high; at += sizeof at) {
    const uintptr_t word = *(const uintptr_t *)at;
    if (word == 0 || !mapping_at(at).is_writable)
      continue;
    writable++;
    REQUIRE(!mapping_at(word).is_code);
    REQUIRE(!keys || (word != keys[0] && word != keys[1] && word != keys[2]));
  }
  REQUIRE(writable != 0);

  for (size_t offset = 0; offset < MIB; offset += page_size())
    REQUIRE(!mapping_at((uintptr_t)__secheap_map_v2 + offset).is_writable);
  if (keys) {
    REQUIRE(!mapping_at((uintptr_t)keys).is_writable && !is_readable((uintptr_t)keys - 1));
    REQUIRE(!is_readable((uintptr_t)keys + 4 * page_size()));
  }
}
