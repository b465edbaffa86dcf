; Each proof has a twin, one step beyond it, that is checked.
; RUN: %opt -load-pass-plugin=%pass -passes=secheap -S %s | FileCheck %s

@abc = private constant [4 x i8] c"abc\00"
@unterminated = private constant [3 x i8] c"abc"
@number = private constant [6 x i8] c"%%%ld\00"
@text = private constant [5 x i8] c"%.*s\00"

declare ptr @malloc(i64) allocsize(0)
declare ptr @memset(ptr, i32, i64)
declare ptr @strcpy(ptr, ptr)
declare i32 @snprintf(ptr, i64, ptr, ...)

define void @f(ptr %unknown, i64 %n) {
  %four = alloca [4 x i8]
  %three = alloca [3 x i8]

  ; CHECK: call ptr @memset(ptr %four, i32 0, i64 4)
  ; CHECK: @__secheap_memset({{.*}}%four, i32 0, i64 5)
  call ptr @memset(ptr %four, i32 0, i64 4)
  call ptr @memset(ptr %four, i32 0, i64 5)

  ; CHECK: call ptr @memset(ptr %four, i32 0, i64 %masked)
  ; CHECK: @__secheap_memset({{.*}}%three, i32 0, i64 %masked)
  %masked = and i64 %n, 4
  call ptr @memset(ptr %four, i32 0, i64 %masked)
  call ptr @memset(ptr %three, i32 0, i64 %masked)

  ; CHECK: call ptr @strcpy(ptr %four, ptr @abc)
  ; CHECK: @__secheap_strcpy({{.*}}%three, ptr {{.*}}@abc)
  ; CHECK: @__secheap_strcpy({{.*}}%four, ptr {{.*}}@unterminated)
  call ptr @strcpy(ptr %four, ptr @abc)
  call ptr @strcpy(ptr %three, ptr @abc)
  call ptr @strcpy(ptr %four, ptr @unterminated)

  ; CHECK: @snprintf(ptr %four, i64 4, ptr @number, i64 %n)
  ; CHECK: @__secheap_snprintf({{.*}}@text, i32 2, ptr %unknown)
  call i32 (ptr, i64, ptr, ...) @snprintf(ptr %four, i64 4, ptr @number, i64 %n)
  call i32 (ptr, i64, ptr, ...) @snprintf(ptr %four, i64 4, ptr @text, i32 2, ptr %unknown)

  ; A block that is large enough may have been freed.
  ; CHECK: call ptr @memset(ptr %block, i32 0, i64 0)
  ; CHECK: @__secheap_memset({{.*}}%block, i32 0, i64 1)
  %block = call ptr @malloc(i64 100)
  call ptr @memset(ptr %block, i32 0, i64 0)
  call ptr @memset(ptr %block, i32 0, i64 1)
  ret void
}
