// dladdr and backtrace_symbols name libc's checked functions as they do without the runtime.
// RUN: %cc %s -o %t && %t > %t.plain && FileCheck %s < %t.plain
// RUN: %preload %t > %t.preloaded && diff %t.plain %t.preloaded
// RUN: %cc %s %runtime_a -o %t && %t > %t.linked && diff %t.plain %t.linked
// CHECK-COUNT-3: libc.so.6{{.}}qsort_r+0x
// CHECK: libc.so.6 qsort_r+0x0

#include "testing.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <link.h>

// The address differs from run to run.
static void print_up_to_address(const char *line) {
  printf("%.*s|\n", (int)strcspn(line, "["), line);
}

static void print_name(void *address) {
  Dl_info info;
  const ElfW(Sym) *symbol = NULL;
  REQUIRE(dladdr1(address, &info, (void **)&symbol, RTLD_DL_SYMENT) && symbol);
  REQUIRE(dladdr(address, &info) && info.dli_sname);
  const bool is_inside = (size_t)((char *)address - (char *)info.dli_saddr) < symbol->st_size;
  printf("%s %s+0x%tx\n", info.dli_fname, info.dli_sname,
         is_inside ? (char *)address - (char *)info.dli_saddr : 0);
}

int main(void) {
  Dl_info info;
  REQUIRE(dladdr((void *)qsort_r, &info) && info.dli_saddr);
  void *frames[] = {(char *)info.dli_saddr + 4, (char *)abort + 4};
  print_name(frames[0]);

  char **lines = backtrace_symbols(frames, 2);
  print_up_to_address(lines[0]);
  print_up_to_address(lines[1]);
  free((void *)lines);

  FILE *file = tmpfile();
  backtrace_symbols_fd(frames, 2, fileno(file));
  char line[512];
  REQUIRE(fseek(file, 0, SEEK_SET) == 0);
  while (fgets(line, sizeof line, file))
    print_up_to_address(line);
  print_name((void *)qsort_r);
}
