; Calls that only look like libc's, and code that the runtime may depend on.
; RUN: %opt -load-pass-plugin=%pass -passes=secheap -S %s | FileCheck %s --implicit-check-not=__secheap

declare i32 @strcpy(i32)
declare ptr @malloc(i64)
declare void @free(ptr)

; CHECK: call i32 @strcpy(
define i32 @other_prototype() {
  %r = call i32 @strcpy(i32 1)
  ret i32 %r
}

; CHECK: musttail call ptr @malloc(
define ptr @forward(i64 %n) {
  %p = musttail call ptr @malloc(i64 %n)
  ret ptr %p
}

; CHECK: call void @free(
define ptr @realloc(ptr %p, i64 %n) {
  call void @free(ptr %p)
  ret ptr null
}

define ptr @memset(ptr %p, i32 %c, i64 %n) {
  ret ptr %p
}

; CHECK: call ptr @realloc(
; CHECK: call void @llvm.memset
define void @defined_here(ptr %p, i64 %n) {
  call ptr @realloc(ptr %p, i64 %n)
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 %n, i1 false)
  ret void
}

@chosen = ifunc i32 (), ptr @resolver

; CHECK: call void @free(
define ptr @resolver() {
  call void @free(ptr null)
  ret ptr @other_prototype
}
