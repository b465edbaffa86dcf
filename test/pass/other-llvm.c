// A host of another version gets an error instead of a crash. The preloaded library poses as one.
// RUN: %clang -shared -fPIC %s -o %t.so
// RUN: not env LD_PRELOAD=%t.so %clang -fpass-plugin=%pass -c %s -o %t.o 2>&1 | FileCheck %s
// CHECK: error: SecHeap's plugin was built for LLVM {{[0-9]+}} but is loaded by LLVM 7

void LLVMGetVersion(unsigned *major, unsigned *minor, unsigned *patch) { *major = 7; }
