// A site names its function, even an inlined one, and needs no dynamic relocation.
// RUN: %clangxx -fpass-plugin=%pass -O2 -g -S -emit-llvm %s -o - | FileCheck %s
// RUN: %clangxx -fpass-plugin=%pass -O2 -S -emit-llvm %s -o - | FileCheck %s --check-prefix=BARE
// RUN: %clangxx -fpass-plugin=%pass -O2 -g -fPIC -S %s -o - | FileCheck %s --check-prefix=ASM
#include <stdlib.h>

namespace app {
// CHECK: [[FILE:@secheap.text[.0-9]*]] = {{.*}}sites.cpp\00"
// CHECK: [[NAME:@secheap.text[.0-9]*]] = {{.*}} c"app::release\00"
// CHECK: @secheap.site = {{.*}}[[FILE]] to i64{{.*}}[[NAME]] to i64{{.*}}, i32 [[#@LINE+1]], i16 0,
inline void release(void *block) { free(block); }
} // namespace app

// BARE: c"caller\00"
// BARE: @secheap.site = {{.*}} { i32 0, i32 trunc {{.*}}, i32 0, i16 0, i8 0, i8 0 }
void caller(void *block) { app::release(block); }

// ASM-NOT: .data.rel.ro
// ASM: .Lsecheap.site:
// ASM-NEXT: .Lsecheap.text{{.*}}-.Lsecheap.site
