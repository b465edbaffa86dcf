// Each kind of access is stopped one element out, and passes at the last one.
// DEFINE: %{build} = %secheap_cxx -fsanitize=secheap -fverify-intermediate-code %s -o %t
// RUN: %{build} -fsanitize-secheap-level=all -O0 && %t all
// RUN: %{build} -fsanitize-secheap-level=all -O2 && %t all
// RUN: %{build} -fsanitize-secheap-level=all -O2 %huge && %t all
// RUN: %{build} -fsanitize-secheap-level=all -Os && %t all
// RUN: %{build} -fsanitize-secheap-level=all -O3 -flto -fuse-ld=lld && %t all
// RUN: %{build} -fsanitize-secheap-level=writes -O1 -shared-libsan && %t writes
// RUN: %{build} -fsanitize-secheap-level=writes -O2 %huge && %t writes
// RUN: %{build} -O2 && %t none

#include "testing.h"

#include <csignal>
#include <string_view>
#include <sys/wait.h>

struct Record {
  long first, middle[4], last;
};
// NOLINTNEXTLINE(modernize-use-using): clang drops the alignment from an alias.
typedef int Vector __attribute__((vector_size(16), aligned(4)));

enum { COUNT = 20 };

static long firstOf(Record record) { return OPAQUE(record.first); }
static long (*volatile byValue)(Record) = firstOf;

// `block` holds COUNT elements, and `out` is 0 or 1.
template <class T> struct Case {
  const char *name;
  bool writes;
  void (*run)(T *block, long out);
};

static const Case<int> kInts[] = {
    {"store", true, [](int *p, long out) { p[COUNT - 1 + out] = 1; }},
    {"load", false, [](int *p, long out) { OPAQUE(p[COUNT - 1 + out]); }},
    {"underflow", true, [](int *p, long out) { p[-out] = 1; }},
    {"straddle", true, [](int *p, long out) { *(long *)(p + COUNT - 2 + out) = 1; }},
    {"vector", true, [](int *p, long out) { *(Vector *)(p + COUNT - 4 + out) = Vector{1, 2, 3}; }},
    {"atomic", true, [](int *p, long out) { __sync_fetch_and_add(p + COUNT - 1 + out, 1); }},
    {"swap", true,
     [](int *p, long out) { __sync_val_compare_and_swap(p + COUNT - 1 + out, 0, 1); }},
    {"loop", true,
     [](int *p, long out) {
       for (int i = 0; i < COUNT + out; i++)
         p[i] = i;
     }},
    {"backwards", true,
     [](int *p, long out) {
       for (long i = COUNT - 1; i >= -out; i--)
         p[i] = (int)i;
     }},
    {"jump", true,
     [](int *p, long out) { p[OPAQUE(out * ((intptr_t)allocate(80) - (intptr_t)p) / 4)] = 1; }},
    {"freed", true,
     [](int *p, long out) {
       p[1] = 1;
       free(OPAQUE(out ? p : nullptr));
       p[1] = 2;
     }},
    {"grown", true,
     [](int *p, long out) {
       p[COUNT - 1] = 1;
       auto *same = static_cast<int *>(realloc(OPAQUE(p), COUNT * sizeof *p + 4));
       same[COUNT + out] = 2;
       OPAQUE(same);
     }},
};

static const Case<Record> kRecords[] = {
    {"members", true,
     [](Record *p, long out) {
       auto *shifted = (Record *)OPAQUE((long *)(p + COUNT - 1) + out);
       shifted->first = 1;
       shifted->last = 2;
     }},
    {"by value", false,
     [](Record *p, long out) { byValue(*(Record *)((long *)(p + COUNT - 1) + out)); }},
};

template <class T> static bool isStopped(const Case<T> &each, long out) {
  const pid_t child = fork();
  if (child == 0) {
    setenv("PATH", "/nonexistent", 1);
    close(STDERR_FILENO);
    // Not the first slot of its slab, or an underflow could meet a guard page.
    char *block = allocate(COUNT * sizeof(T));
    while ((uintptr_t)block % page_size() == 0)
      block = allocate(COUNT * sizeof(T));
    each.run((T *)block, OPAQUE(out));
    _exit(0);
  }
  int status = 0;
  REQUIRE(waitpid(child, &status, 0) == child && (status == 0 || WTERMSIG(status) == SIGABRT));
  return status != 0;
}

template <class T> static void check(const Case<T> &each, std::string_view level) {
  fprintf(stderr, "%s\n", each.name);
  REQUIRE(!isStopped(each, 0));
  REQUIRE(isStopped(each, 1) == (level == "all" || (level == "writes" && each.writes)));
}

int main(int argc, char **argv) {
  for (const auto &each : kInts)
    check(each, argv[1]);
  for (const auto &each : kRecords)
    check(each, argv[1]);
}
