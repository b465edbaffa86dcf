// Other unknown names still warn, other annotations stay, and ours keeps no dead function alive.
// RUN: %clang -fplugin=%plugin -O2 -Xclang -verify -S -emit-llvm %s -o - | \
// RUN:   FileCheck %s --implicit-check-not=@inlined
// CHECK: @llvm.global.annotations = appending global [1 x {{.*}} @annotated
// NOLINTBEGIN
__attribute__((no_sanitize("secheap"))) static int inlined(int n) { return n + 1; }
__attribute__((annotate("mine"))) int annotated(int n) { return inlined(n); }

// expected-warning@+1 {{unknown sanitizer 'other'}}
__attribute__((no_sanitize("secheap", "other"))) void both(void) {}

#pragma clang diagnostic ignored "-Wunknown-sanitizers"
__attribute__((no_sanitize("secheap", "other"))) void silenced(void) {}
// NOLINTEND
