// Which writes get a member's bound. The low half of `facts` is the first bound, and the high half
// is all ones here: -4294967284 is a bound of 12, and -1 is none.
// DEFINE: %{compile} = %clang -fplugin=%plugin -w -S -emit-llvm %s -o -
// DEFINE: %{check} = FileCheck %s --implicit-check-not=field_marker
// RUN: %{compile} -O0 | %{check} --check-prefixes=CHECK,LAX
// RUN: %{compile} -O2 -D_FORTIFY_SOURCE=2 | %{check} --check-prefixes=CHECK,LAX
// RUN: %{compile} -O2 -fplugin-arg-secheap-strict-fields | %{check} --check-prefixes=CHECK,STRICT
#include <string.h>

struct header {
  int length;
  char data[4];
};

struct record {
  int id;
  char name[12];
  char rows[2][6];
  struct {
    char tag[12];
    int after;
  } items[2];
  struct header header;
  union {
    char small[4];
    struct {
      char first[4], second[4];
    } parts;
  };
  char label[0];
  char *pointer;
  char last[4];
};

// CHECK-LABEL: @held(
// CHECK-COUNT-4: call {{.*}}strcpy{{.*}}, i64 -4294967284,
// CHECK-COUNT-3: call {{.*}}strcpy{{.*}}, i64 -4294967290,
void held(struct record *r, const char *text, int i) {
  strcpy(r->name, text);
  strcpy((char *)(r[i].name), text);
  strcpy(r->items[i].tag, text);
  strcpy(r->rows[0], text);
  strcpy(r->rows[1], text);
  strcpy(&r->name[6], text);
  strcpy(r->name + 7 - 1, text);
}

// CHECK-LABEL: @not_held(
// CHECK-COUNT-9: call {{.*}}strcpy{{.*}}, i64 -1,
void not_held(struct record *r, const char *text) {
  strcpy(r->last, text);
  strcpy(r->header.data, text);
  strcpy(r->small, text);
  strcpy(r->parts.first, text);
  strcpy(r->label, text);
  strcpy(r->pointer, text);
  strcpy((char *)&r->name, text);
  strcpy((char *)&r->id, text);
  strcpy((char *)r->name + sizeof r->name, text);
}

// CHECK-LABEL: @small_fill(
// LAX-NOT: i64 -4294967284,
// STRICT: call {{.*}}memset{{.*}}, i64 -4294967284,
void small_fill(struct record *r) { memset(r->name, 1, 13); }

// CHECK-LABEL: @fitting_fill(
// STRICT-NOT: @__secheap_memset
// CHECK: ret void
void fitting_fill(struct record *r) { memset(r->name, 1, 12); }

struct __attribute__((packed)) wire {
  char kind;
  long words[6];
  char end;
};

// CHECK-LABEL: @packed(
// STRICT: call void @llvm.memset{{.*}} align 1 {{.*}}, i64 48,
void packed(struct wire *w) { memset(w->words, 1, sizeof w->words); }
