// With default options, a write to any part of the configuration faults: the options, the keys, the
// table of libc's functions, the hooks and the suppressions. The twin reads the same bytes.
//
// RUN: %cc %s -o %t.shared && llvm-nm -C %runtime_so > %t.shared.symbols
// RUN: %preload %t.shared right %t.shared.symbols && %preload %t.shared wrong %t.shared.symbols
// RUN: %cc %s %runtime_a -o %t.linked
// RUN: llvm-nm -C %if emulator %{ Output/guest/%basename_t.tmp.linked %} %else %{ %t.linked %} \
// RUN:   > %t.linked.symbols
// RUN: %t.linked right %t.linked.symbols && %t.linked wrong %t.linked.symbols
// RUN: echo double-free:none > %t.list
// RUN: %preload SECHEAP_OPTIONS=suppressions=%t.list %t.shared right %t.shared.symbols
// RUN: %preload SECHEAP_OPTIONS=suppressions=%t.list %t.shared wrong %t.shared.symbols
// RUN: env SECHEAP_OPTIONS=suppressions=%t.list %t.linked wrong %t.linked.symbols

#include "testing.h"

#include <secheap.h>
#include <signal.h>
#include <sys/wait.h>

#pragma weak secheap_check_heap
__attribute__((weak)) int
__sanitizer_install_malloc_and_free_hooks(void (*on_malloc)(const volatile void *, size_t),
                                          void (*on_free)(const volatile void *));

static const char *symbols;

static uintptr_t value_of(const char *name) {
  FILE *file = fopen(symbols, "r");
  REQUIRE(file);
  char line[4096], *rest = NULL;
  uintptr_t value = 0;
  do {
    require(fgets(line, sizeof line, file), name, __FILE__, __LINE__);
    line[strcspn(line, "\n")] = '\0';
    char *suffix = strstr(line, " (."); // The optimizer's, for an object that it has split.
    if (suffix)
      *suffix = '\0';
    value = strtoull(line, &rest, 16);
  } while (strlen(rest) < 3 || strcmp(rest + 3, name) != 0);
  fclose(file);
  return value;
}

static void *address_of(uintptr_t value) {
  return (void *)((uintptr_t)secheap_check_heap - value_of("secheap_check_heap") + value);
}

static void touch(volatile char *byte, bool writes, const char *what) {
  const pid_t child = fork();
  if (child == 0) {
    const char old = *byte;
    if (writes)
      *byte = old;
    _exit(0);
  }
  int status = -1;
  REQUIRE(waitpid(child, &status, 0) == child);
  require(writes ? WIFSIGNALED(status) && WTERMSIG(status) == SIGSEGV : status == 0, what, __FILE__,
          __LINE__);
}

static void touch_all(bool writes) {
  const char *parts[] = {"secheap::options",
                         "secheap::heap::settings",
                         "secheap::os::libc",
                         "secheap::os::aloneFlag",
                         "secheap::bind::(anonymous namespace)::installed",
                         "secheap::report::suppressionLines"};
  for (size_t i = 0; i < COUNT_OF(parts); i++)
    touch(address_of(value_of(parts[i])), writes, parts[i]);
  // Their text lies apart, and counts only if there is a file.
  if (getenv("SECHEAP_OPTIONS"))
    touch(*(char **)address_of(value_of("secheap::report::(anonymous namespace)::rules")), writes,
          "the suppressions");
  // The section's last byte only marks its end.
  const uintptr_t end = value_of("__stop_secheap_sealed") - 1;
  for (uintptr_t at = value_of("__start_secheap_sealed"); at < end; at += page_size())
    touch(address_of(at), writes, "a page of the section");
}

static void on_malloc(const volatile void *block, size_t size) {}
static void on_free(const volatile void *block) {}

int main(int argc, char **argv) {
  symbols = argv[2];
  free(allocate(1));
  touch_all(is_wrong(argv));
  // This opens the section for a moment.
  REQUIRE(__sanitizer_install_malloc_and_free_hooks(on_malloc, on_free) == 1);
  touch_all(is_wrong(argv));
}
