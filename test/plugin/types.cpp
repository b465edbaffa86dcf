// The token of `new` and of std::allocator: negative if the type holds a pointer.
// DEFINE: %{compile} = %clangxx -std=c++20 -fplugin=%plugin -S -emit-llvm %s -o -
// RUN: %{compile} -O2 | FileCheck %s --implicit-check-not=secheap.type
// RUN: %{compile} -O0 | FileCheck %s --check-prefix=UNOPTIMIZED
// UNOPTIMIZED: define {{.*}}new_allocatorI4NodeE8allocateEmPKv(
// UNOPTIMIZED-NOT: define
// UNOPTIMIZED: @__secheap__Znwm({{.*}}, i64 -{{[0-9]+}},
#include <cstdlib>
#include <new>
#include <vector>

struct Node {
  Node *next;
};
struct Derived : Node {};
struct Dynamic {
  virtual void run();
};
struct Point {
  double x, y;
};

void keep(void *block) noexcept;

template <typename T> static T *allocateBytes() { return static_cast<T *>(std::malloc(16)); }

constexpr int sumAtCompileTime() {
  std::vector<int> numbers{1, 2};
  return numbers[0] + numbers[1];
}
static_assert(sumAtCompileTime() == 3);

// The shape of libc++'s allocator.
inline void *__libcpp_operator_new(size_t bytes) { return __builtin_operator_new(bytes); }
inline void *__libcpp_allocate(size_t bytes) { return __libcpp_operator_new(bytes); }
template <typename T> struct new_allocator {
  T *allocate(size_t count) { return static_cast<T *>(__libcpp_allocate(count * sizeof(T))); }
};

extern "C" {

// CHECK-LABEL: @withPointers(
// CHECK: @__secheap__Znwm({{.*}}, i64 [[NODE:-[0-9]+]],
// CHECK-COUNT-6: call {{.*}} @__secheap_{{.*}}, i64 [[NODE]],
// CHECK-COUNT-2: call {{.*}} @__secheap__Znwm({{.*}}, i64 -{{[0-9]+}},
void withPointers(unsigned count) {
  keep(new Node);
  keep(new Node[count]);
  keep(new (std::nothrow) Node);
  keep(::operator new(sizeof(Node)));
  keep(allocateBytes<Node>());
  keep(std::allocator<Node>().allocate(count));
  keep(new_allocator<Node>().allocate(count));
  keep(new Derived);
  keep(new Dynamic);
}

// CHECK-LABEL: @plain(
// CHECK: @__secheap__Znwm({{.*}}, i64 [[POINT:[1-9][0-9]+]],
// CHECK-COUNT-2: call {{.*}} @__secheap_{{.*}}, i64 [[POINT]],
// CHECK: @__secheap__Znam({{.*}}, i64 {{[1-9][0-9]+}},
void plain(unsigned count) {
  keep(new Point);
  keep(allocateBytes<Point>());
  keep(std::allocator<Point>().allocate(count));
  keep(new char[count]);
}

// CHECK-LABEL: @unused(
// CHECK-NEXT: ret void
void unused() {
  delete new Node;
  std::vector<Node> nodes(4);
}
}
