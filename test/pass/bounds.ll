; Static bounds travel in `facts`. With the second one absent, a first bound of n is n - 2^32.
; RUN: %opt -load-pass-plugin=%pass -passes=secheap -S %s | FileCheck %s

@array = dso_local global [16 x i8] zeroinitializer
@per_thread = internal thread_local global [16 x i8] zeroinitializer
@external = external dso_local global [16 x i8]
@weak = weak dso_local global [16 x i8] zeroinitializer
@common = common dso_local global [16 x i8] zeroinitializer
@preemptible = global [16 x i8] zeroinitializer
@placed = dso_local global [16 x i8] zeroinitializer, section "table"
@marker = dso_local global [0 x i8] zeroinitializer

; CHECK: [[BOTH:@secheap.site[.0-9]*]] = {{.*}} i16 0, i8 1, i8 2 }

declare ptr @strcpy(ptr, ptr)

; CHECK-LABEL: @constant(
; CHECK: @__secheap_strcpy(ptr [[BOTH]], ptr @strcpy, i64 [[#0x1000000007]],
; CHECK: @__secheap_strcpy({{.*}}, i64 -4294967296, ptr {{.*}}%before,
; CHECK: @__secheap_strcpy({{.*}}, i64 -4294967280, ptr {{.*}}%mine,
define void @constant(ptr %s) {
  %local = alloca [10 x i8]
  %inside = getelementptr i8, ptr %local, i64 3
  call ptr @strcpy(ptr %inside, ptr @array)
  %before = getelementptr i8, ptr %local, i64 -1
  call ptr @strcpy(ptr %before, ptr %s)
  %mine = call ptr @llvm.threadlocal.address.p0(ptr @per_thread)
  call ptr @strcpy(ptr %mine, ptr %s)
  ret void
}

; CHECK-LABEL: @variable(
; CHECK: [[SIZE:%.*]] = mul i64 %n, 4
; CHECK: [[OFFSET:%.*]] = sub i64
; CHECK: [[ROOM:%.*]] = call i64 @llvm.usub.sat.i64(i64 [[SIZE]], i64 [[OFFSET]])
; CHECK: [[BOUND:%.*]] = call i64 @llvm.umin.i64(i64 [[ROOM]], i64 4294967295)
; CHECK: [[FACTS:%.*]] = or i64 [[BOUND]], -4294967296
; CHECK: @__secheap_strcpy({{.*}}, i64 [[FACTS]],
define void @variable(ptr %s, i64 %n, i64 %i) {
  %vla = alloca i32, i64 %n
  %p = getelementptr i32, ptr %vla, i64 %i
  call ptr @strcpy(ptr %p, ptr %s)
  ret void
}

; CHECK-LABEL: @uncertain(
; CHECK-COUNT-8: @__secheap_strcpy({{.*}}, ptr @strcpy, i64 -1,
define void @uncertain(ptr %s, i1 %c) {
  %variable = alloca ptr
  call ptr @strcpy(ptr @external, ptr %s)
  call ptr @strcpy(ptr @weak, ptr %s)
  call ptr @strcpy(ptr @common, ptr %s)
  call ptr @strcpy(ptr @preemptible, ptr %s)
  call ptr @strcpy(ptr @placed, ptr %s)
  call ptr @strcpy(ptr @marker, ptr %s)
  %either = select i1 %c, ptr @array, ptr %s
  call ptr @strcpy(ptr %either, ptr %s)
  store ptr @array, ptr %variable
  store ptr %s, ptr %variable
  %reassigned = load ptr, ptr %variable
  call ptr @strcpy(ptr %reassigned, ptr %s)
  ret void
}
