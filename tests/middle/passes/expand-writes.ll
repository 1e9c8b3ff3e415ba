; An addition at a private index is one scan, which adds to each cell that is hit.

declare ptr @secc.subscript.ppi64i64i64(ptr, i64, i64, i64) nounwind willreturn memory(none)
declare ptr @secc.masked.ppi1(ptr, i1) nounwind willreturn memory(none)

define void @secc.start(ptr %bins, i64 "secc.private" %k, i1 "secc.private" %counts) {
  %place = call ptr @secc.subscript.ppi64i64i64(ptr %bins, i64 %k, i64 10, i64 1)
  %cell = call ptr @secc.masked.ppi1(ptr %place, i1 %counts)
  %old = load i32, ptr %cell, !secc.region !0, !secc.private !2
  %new = add nsw i32 %old, 5
  store i32 %new, ptr %cell, !secc.region !0
  ret void
}
; CHECK: [[REACHED:%.*]] = phi i1 [ %counts,
; CHECK: [[TEST:%.*]] = icmp sge i64 %k,
; CHECK-NEXT: [[PASSED:%.*]] = select i1 [[TEST]], i1 %counts, i1 false
; CHECK-NEXT: [[HIT:%.*]] = sub nuw i1 [[REACHED]], [[PASSED]]
; CHECK: [[OLD:%.*]] = load i32
; CHECK-NEXT: [[NEW:%.*]] = add nsw i32 [[OLD]], 5
; CHECK-NEXT: select i1 [[HIT]], i32 [[NEW]], i32 [[OLD]]
; CHECK-NOT: load

!0 = !{i32 0}
!2 = !{}
