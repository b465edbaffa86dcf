// Takes pairs of arguments: a mistake to make, and by how many bytes. With -DPLUGIN it is a plugin
// whose two mistakes pass through one function of the program.

#include "testing.h"

#include <dlfcn.h>
#include <string>
#include <sys/wait.h>
#include <vector>

// NOLINTBEGIN(clang-analyzer-*, misc-use-internal-linkage): deliberate mistakes, with names
#define APART extern "C" __attribute__((noinline))

extern "C" void library_copy(const char *from, size_t size);
extern "C" void program_copy(const char *from, size_t size);

enum { kSize = 20 };

// Each use has a text of its own, so that the compiler can neither join two nor jump to the last.
#define KEEP(value) asm volatile("nop; .if %c1; .endif" : : "r"(value), "i"(__LINE__) : "memory")

#ifdef PLUGIN

APART void plugin_run(size_t excess) {
  program_copy(allocate(kSize), kSize + excess);
  program_copy(allocate(kSize), kSize + excess);
}

#else

static char sink[MIB];

APART void program_copy(const char *from, size_t size) { KEEP(memcpy(sink, from, size)); }

APART void read_past(size_t excess) { KEEP(memcpy(sink, allocate(kSize), kSize + excess)); }

// One call, which either reads or writes too far.
APART void copy_either(bool writes, size_t excess) {
  char *block = allocate(kSize);
  char *volatile ends[] = {block, sink};
  KEEP(memcpy(ends[!writes], ends[writes], kSize + excess));
}

APART void read_before(size_t excess) {
  char *block = allocate(100);
  while (OPAQUE((uintptr_t)block) % 4096 < 512) // No guard lies just before it.
    block = allocate(100);
  for (int neighbour = 0; neighbour < 2000; neighbour++)
    allocate(100);
  KEEP(memcpy(sink, block - excess, 8));
}

APART void damage_canary(size_t excess) {
  char *block = allocate(kSize);
  for (size_t at = kSize; at < kSize + excess; at++)
    OPAQUE(block)[at] ^= 0x55;
  free(block);
  KEEP(block);
}

APART void touch_guard(size_t excess) { KEEP(((volatile char *)allocate(MIB))[MIB + excess - 1]); }

APART void in_string(size_t size) { KEEP(std::string().assign(allocate(kSize), size).data()); }
APART void in_other_string(size_t size) {
  KEEP(std::string().assign(allocate(kSize), size).data());
}

APART void in_vector(const char *from, size_t size) {
  KEEP(std::vector<char>(from, from + size).data());
}
APART void in_other_vector(const char *from, size_t size) {
  KEEP(std::vector<char>(from, from + size).data());
}

APART void in_library(size_t size) {
  library_copy(allocate(kSize), size);
  KEEP(size);
}
APART void in_other_library(size_t size) {
  library_copy(allocate(kSize), size);
  KEEP(size);
}

static void run(const std::string &name, size_t excess) {
#define ON(wanted) if (name == (wanted))
  ON("read") read_past(excess);
  ON("repeat") for (int round = 0; round < 123; round++) read_past(excess);
  ON("either-read") copy_either(false, excess);
  ON("either-write") copy_either(true, excess);
  ON("before") read_before(excess);
  ON("canary") damage_canary(excess);
  ON("guard") touch_guard(excess);
  ON("string") in_string(kSize + excess);
  ON("other-string") in_other_string(kSize + excess);
  ON("vector") in_vector(allocate(kSize), kSize + excess);
  ON("other-vector") in_other_vector(allocate(kSize), kSize + excess);
  ON("library") in_library(kSize + excess);
  ON("other-library") in_other_library(kSize + excess);
  ON("plugin")
  reinterpret_cast<void (*)(size_t)>(dlsym(dlopen("./plugin.so", RTLD_NOW), "plugin_run"))(excess);
  ON("fork") if (fork() != 0) _exit(wait(nullptr) < 0);
}

int main(int argc, char **argv) {
  for (int index = 1; index + 1 < argc; index += 2)
    run(argv[index], to_size(argv[index + 1]));
}

#endif
// NOLINTEND(clang-analyzer-*, misc-use-internal-linkage)
