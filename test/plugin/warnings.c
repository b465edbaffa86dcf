// DEFINE: %{cc} = %clang -fplugin=%plugin -fsyntax-only -Wno-everything %s
// RUN: %{cc} -Xclang -verify
// RUN: %{cc} -Xclang -verify -x c++
// RUN: %{cc} -fdiagnostics-parseable-fixits 2>&1 | FileCheck %s
// RUN: not %{cc} -Werror 2>&1 | FileCheck %s --check-prefix=ERROR
// RUN: %{cc} -Werror -w 2>&1 | count 0
// RUN: %{cc} -Werror -fplugin-arg-secheap-no-warnings 2>&1 | count 0
// ERROR: error: this write ends
// ERROR: error: 'sizeof' gives
// NOLINTBEGIN
// clang-format off
#include <stdlib.h>
#include <string.h>

struct node { struct node *next; long key, value; char *name; };
void grow(char **);
void trim(char *);

void constants(const char *in, int flag) {
  char *p = (char *)malloc(8); // expected-note 3 {{allocated here}}
  if (!p) return;
  memcpy(p, in, 8);
  strcpy(p, "1234567");
  p[7] = 0;
  memcpy(p, in, 10);               // expected-warning {{ends 2 bytes past the end of a block of 8 bytes}}
  if (flag) strcpy(p, "12345678"); // expected-warning {{ends 1 byte past}}
  p[8] = 0;                        // expected-warning {{ends 1 byte past}}
  if (sizeof(long) == 2) memset(p, 0, 99);
  if (flag && 0) memset(p, 0, 99);
  (void)(0 && memset(p, 0, 99));
  (void)sizeof(memset(p, 0, 99));
  if (flag) p = (char *)realloc(p, 99);
  if (flag) memset(p, 0, 99);
}

void escapes(void) {
  char *p;
  char **alias = &p;
  p = (char *)malloc(1);
  grow(alias);
  p[5] = 0;
}

void unreached(void) {
  char *p = (char *)calloc(2, 2);
  abort();
  p[4] = 0;
}

char *duplicate(const char *s, struct node *n) {
  char *p = (char *)malloc(strlen(s)); // expected-note {{add 1}}
  // CHECK: fix-it:{{.*}}:{[[@LINE-1]]:37-[[@LINE-1]]:37}:" + 1"
  if (!p) return NULL;
  strcpy(p, s); // expected-warning {{terminator one byte past}}
  size_t length = strlen(s);
  n->name = (char *)malloc(length * sizeof(char)); // expected-note {{add 1}}
  // CHECK: fix-it:{{.*}}:"(length + 1)"
  if (n->name) strcpy(n->name, s); // expected-warning {{terminator}}
  p = (char *)malloc(strlen(s) + 1);
  strcpy(p, s);
  p = (char *)malloc(strlen(s));
  return strcpy(p, s + 1);
}

void shortened(char *s) {
  char *p = (char *)malloc(strlen(s));
  trim(s);
  strcpy(p, s);
}

void sizes(size_t count) {
  struct node *a = (struct node *)malloc(sizeof(a)); // expected-warning {{of a pointer}} expected-note {{points to}}
  // CHECK: fix-it:{{.*}}:{[[@LINE-1]]:49-[[@LINE-1]]:49}:"*"
  a = (struct node *)calloc(count, sizeof(struct node *)); // expected-warning {{of a pointer}} expected-note {{points to}}
  // CHECK: fix-it:{{.*}}:""
  a = (struct node *)malloc(sizeof *a);
  struct node **table = (struct node **)malloc(count * sizeof(table));
  void *opaque = malloc(sizeof opaque);
}

#ifdef __cplusplus
template <class T> void dependent() { char *p = (char *)malloc(sizeof(T)); p[4] = 0; }
template void dependent<char>();
struct Holder {
  void fill() {
    [] {
      int *p = new int[2]; // expected-note {{at least 12 bytes}}
      p[2] = 0;            // expected-warning {{4 bytes past}}
    }();
  }
  void captured() {
    char *p;
    auto replace = [&] { p = new char[9]; };
    p = new char[1];
    replace();
    p[5] = 0;
  }
};
#endif

# 1 "system.h" 3
void inSystemHeader(void) { char *p = (char *)malloc(1); p[1] = 0; }
// NOLINTEND
