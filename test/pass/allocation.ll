; Allocation calls become entry points. They keep what describes the result, and lose what would
; let the optimizer delete them.
; RUN: %opt -load-pass-plugin=%pass -passes=secheap -S %s | FileCheck %s

declare dso_local noalias ptr @calloc(i64, i64) nounwind willreturn allocsize(0,1) allockind("alloc,zeroed") "alloc-family"="malloc" memory(inaccessiblemem: readwrite)
declare void @free(ptr allocptr) nounwind willreturn allockind("free") "alloc-family"="malloc"
declare nonnull ptr @_Znwm(i64)
declare i32 @__gxx_personality_v0(...)

; The address comes from the GOT.
; CHECK: declare noalias ptr @calloc

; CHECK-LABEL: @pair(
; CHECK: %p = call noalias ptr @__secheap_calloc(ptr @secheap.site{{.*}}, ptr @calloc, i64 0, i64 %n, i64 4) [[CALLOC:#[0-9]+]]
; CHECK: tail call void @__secheap_free(ptr @secheap.site{{.*}}, ptr @free, i64 0, ptr %p) [[FREE:#[0-9]+]]
define void @pair(i64 %n) {
  %p = call ptr @calloc(i64 %n, i64 4)
  tail call void @free(ptr %p)
  ret void
}

; CHECK-LABEL: @throwing(
; CHECK: %p = invoke nonnull ptr @__secheap__Znwm(ptr @secheap.site{{.*}}, ptr @_Znwm, i64 0, i64 8)
; CHECK-NEXT: to label %done unwind label %failed
define ptr @throwing() personality ptr @__gxx_personality_v0 {
  %p = invoke ptr @_Znwm(i64 8) to label %done unwind label %failed
done:
  ret ptr %p
failed:
  %e = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %e
}

; CHECK-DAG: attributes [[CALLOC]] = { nounwind allocsize(3,4) memory(inaccessiblemem: readwrite) }
; CHECK-DAG: attributes [[FREE]] = { nounwind }
