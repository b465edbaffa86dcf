// The token of a C allocation: negative if its type holds a pointer, 0 if the type is unknown.
// DEFINE: %{compile} = %clang -fplugin=%plugin -S -emit-llvm %s -o -
// DEFINE: %{check} = FileCheck %s --implicit-check-not=secheap.type
// RUN: %{compile} -O0 | %{check}
// RUN: %{compile} -O2 | %{check} --check-prefixes=CHECK,OPTIMIZED
// RUN: %{compile} -O2 -fno-builtin | %{check}
// RUN: %if clang-22 %{ %{compile} -O2 -fsanitize=alloc-token | \
// RUN:   FileCheck %s --check-prefix=BESIDE %}
// BESIDE: call {{.*}} @{{__alloc_token|__secheap}}_malloc(
#include <stdlib.h>
#include <string.h>

struct node {
  long value;
  struct {
    struct node *links[2];
  } inner;
};
struct point {
  double x, y;
};
struct hidden;

void keep(void *block);

// CHECK-LABEL: @with_pointers(
// CHECK: @__secheap_malloc({{.*}}, i64 [[NODE:-[0-9]+]],
// CHECK-COUNT-7: call {{.*}} @__secheap_{{.*}}, i64 [[NODE]],
void with_pointers(size_t count, void *old) {
  keep(malloc(sizeof(struct node)));
  keep(calloc(count, sizeof(struct node)));
  keep(realloc(old, count * sizeof(struct node)));
  keep((char *)malloc(sizeof(struct point) + sizeof(struct node) + count));
  keep(aligned_alloc(64, sizeof(struct node[8])));
  struct node *converted = malloc(count);
  keep(converted);
  size_t bytes = count * sizeof *converted;
  keep(malloc(bytes));
  if (posix_memalign((void **)&converted, 64, count) == 0)
    keep(converted);
}

// CHECK-LABEL: @plain(
// CHECK-COUNT-3: call {{.*}} @__secheap_malloc({{.*}}@malloc, i64 {{[1-9][0-9]*}},
void plain(size_t count) {
  keep(malloc(sizeof(struct point)));
  keep((char *)malloc(count));
  keep((char *)malloc(sizeof(struct node[4]) / sizeof(struct node)));
}

// CHECK-LABEL: @unknown(
// CHECK-COUNT-2: call {{.*}} @__secheap_malloc({{.*}}@malloc, i64 0,
void unknown(size_t count) {
  keep(malloc(count));
  keep((struct hidden *)malloc(count));
}

// CHECK-LABEL: @cleared(
// OPTIMIZED: @__secheap_calloc({{.*}}, i64 [[NODE]],
struct node *cleared(size_t count) {
  struct node *nodes = malloc(count * sizeof *nodes);
  memset(nodes, 0, count * sizeof *nodes);
  return nodes;
}

// CHECK-LABEL: @unused(
// OPTIMIZED-NEXT: ret void
void unused(void) { free(malloc(sizeof(struct node))); }
