// -fplugin= alone defines the macro and runs the pass; with -fpass-plugin= too, it runs once.
// DEFINE: %{compile} = %clang -fplugin=%plugin -Rpass-missed=secheap -O2 -S -emit-llvm %s
// DEFINE: %{check} = 2>&1 | FileCheck %s --implicit-check-not=remark:
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %{compile} -o - %{check}
// RUN: %{compile} -o - -fpass-plugin=%pass %{check}
// RUN: %{compile} -o - -fplugin-arg-secheap-level=calls %{check}
// CHECK: remark: memcpy left unchecked
// CHECK: call {{.*}} @__secheap_strcpy(

// RUN: not %{compile} -fplugin-arg-secheap-strict 2>&1 | FileCheck %s --check-prefix=NAME
// NAME: error: invalid argument '-fplugin-arg-secheap-strict': the options are {{.*}}strict-fields
// RUN: not %{compile} -fplugin-arg-secheap-strict-fields=0 2>&1 | FileCheck %s --check-prefix=VALUE
// VALUE: error: invalid argument '-fplugin-arg-secheap-strict-fields=0': it takes no value
// RUN: not %{compile} -fplugin-arg-secheap-level=most 2>&1 | FileCheck %s --check-prefix=LEVEL
// LEVEL: error: invalid argument '-fplugin-arg-secheap-level=most': {{.*}}calls
#include <string.h>

#ifdef __SANITIZE_SECHEAP__
void copy(char *to, const char *from) { strcpy(to, from); }
#endif
void copy_small(char *to, const char *from) { memcpy(to, from, 32); }
