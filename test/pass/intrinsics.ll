; RUN: %opt -load-pass-plugin=%pass -passes=secheap -S %s | FileCheck %s

; CHECK-LABEL: @rewritten(
; CHECK: @__secheap_memcpy({{.*}}, ptr @memcpy, i64 -1, ptr {{.*}}%d, ptr {{.*}}%s, i64 65)
; CHECK: [[LENGTH:%.*]] = zext i32 %n to i64
; CHECK: @__secheap_memmove({{.*}}, ptr @memmove, i64 -1, ptr {{.*}}%d, ptr {{.*}}%s, i64 [[LENGTH]])
; CHECK: @__secheap_memset({{.*}}, ptr @memset, i64 -1, ptr {{.*}}%d, i32 255, i64 100)
define void @rewritten(ptr %d, ptr %s, i32 %n) {
  call void @llvm.memcpy.p0.p0.i64(ptr %d, ptr %s, i64 65, i1 false)
  call void @llvm.memmove.p0.p0.i32(ptr %d, ptr %s, i32 %n, i1 false)
  call void @llvm.memset.p0.i64(ptr %d, i8 -1, i64 100, i1 false)
  ret void
}

; CHECK-LABEL: @small_but_unoptimized(
; CHECK-NEXT: @__secheap_memcpy(
define void @small_but_unoptimized(ptr %d, ptr %s) noinline optnone {
  call void @llvm.memcpy.p0.p0.i64(ptr %d, ptr %s, i64 8, i1 false)
  ret void
}

; CHECK-LABEL: @small_but_too_large(
; CHECK: @__secheap_memset(
define void @small_but_too_large() {
  %p = call ptr @make(i64 7)
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 8, i1 false)
  ret void
}

; CHECK-LABEL: @untouched(
; CHECK-NOT: @__secheap
; CHECK: ret void
define void @untouched(ptr %d, ptr %s, ptr addrspace(256) %far, i64 %n) {
  call void @llvm.memcpy.p0.p0.i64(ptr %d, ptr %s, i64 64, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %d, ptr %s, i64 %n, i1 true)
  call void @llvm.memcpy.inline.p0.p0.i64(ptr %d, ptr %s, i64 100, i1 false)
  call void @llvm.memcpy.p0.p256.i64(ptr %d, ptr addrspace(256) %far, i64 %n, i1 false)
  ret void
}

declare ptr @make(i64) allocsize(0)
